/* What single lines of a GC log say. A decimal point may be a comma, as under some locales. */
#pragma once

#include "lib/jvm/gc_log.h"

/* The collector that a log's header names, or NULL. */
const char *fl_gc_syntax_header(const char *line);

/* The collector that alone writes such a record, or NULL. */
const char *fl_gc_syntax_collector(const char *record);

/* Reads "GC(12) ", and returns what follows. NULL if the line has none. */
const char *fl_gc_syntax_unified(const char *line, gint64 *ret_id);

/* Whether the bracket opens one of JDK 8's pauses. */
bool fl_gc_syntax_opens_pause(const char *bracket);

/* For a bracket inside a pause: whether another will close it, and the kind it shows, or NULL. */
bool fl_gc_syntax_will_close(const char *bracket);
const char *fl_gc_syntax_kind_of_part(const char *bracket);

/* The length of ZGC's "Allocation Stall (main) 12.3ms", or NaN. */
double fl_gc_syntax_stall(const char *line);

/* A pause of unknown length. Its name starts at `name`, and its time stamps come before that. */
struct fl_gc_pause fl_gc_syntax_pause(const struct fl_log_line *line, const char *name);

/* The "0.012 secs" or "12.3ms" that ends at `end`, or NaN. */
double fl_gc_syntax_duration(const char *line, const char *end);

/* Reads "User=0.02s Sys=0.01s Real=0.01s", or JDK 8's spelling of it. */
bool fl_gc_syntax_times(const char *text, struct fl_gc_pause *pause);
