/* The pauses in a HotSpot GC log: JDK 8's format, and the unified one of JDK 9 and later. */
#pragma once

#include "lib/loglines.h"

/* Whatever the log does not give is NaN or empty. The text is printable ASCII. */
struct fl_gc_pause {
    char kind[32];  /* "young", "full", "remark" and so on. */
    char name[128]; /* As the log has it, with the cause. */
    char time[32];
    size_t line;
    double uptime_seconds;
    double seconds;
    double user_seconds;
    double system_seconds;
    double real_seconds;
};

/* What a log says besides its pauses. */
struct fl_gc_log_facts {
    const char *collector;       /* As fl_jvm_collector() names it, or NULL. */
    bool has_header;             /* It is a GC log, even if it has no pause. */
    bool has_collections;        /* Numbered ones, which may be logged without their pauses. */
    size_t other_collector_line; /* Where a JVM with another collector starts, or 0. */
    size_t torn_records;         /* Pauses whose length cannot be read. */
    size_t first_torn_line;
    size_t allocation_stalls; /* Times that ZGC held up one thread for memory. */
    double longest_stall_seconds;
};

typedef void (*fl_gc_pause_handler)(const struct fl_gc_pause *pause, void *data);
typedef struct fl_gc_log fl_gc_log;

fl_gc_log *fl_gc_log_new(fl_gc_pause_handler handle, void *data);

/* An fl_log_line_handler. Lines of other programs are skipped. */
void fl_gc_log_read_line(const struct fl_log_line *line, void *data);

/* Hands over the last pause, and frees the log. */
struct fl_gc_log_facts fl_gc_log_finish(fl_gc_log *log);
