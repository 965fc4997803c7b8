/* Splits a log into the lines that its program wrote, undoing Docker's and CRI's wrapping. */
#pragma once

#include "lib/error.h"

enum fl_log_stream {
    FL_LOG_STDOUT, /* Or a log that does not say. */
    FL_LOG_STDERR,
    FL_LOG_STREAMS,
};

struct fl_log_line {
    const char *text; /* Without its ending or trailing blanks. */
    size_t number;    /* In the file, from 1. */
    enum fl_log_stream stream;
};

typedef void (*fl_log_line_handler)(const struct fl_log_line *line, void *data);
typedef struct fl_log_lines fl_log_lines;

fl_log_lines *fl_log_lines_new(fl_log_line_handler handle, void *data);
void fl_log_lines_free(fl_log_lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_log_lines, fl_log_lines_free)

/* Pieces may end anywhere. Memory is bounded: a line loses what it has beyond 8 MiB. */
void fl_log_lines_feed(fl_log_lines *lines, const char *bytes, size_t length);
void fl_log_lines_finish(fl_log_lines *lines);

/*
 * Feeds one piece from a descriptor, and returns its size: 0 at the end, and -1 on failure. A file
 * whose first bytes show that it is compressed or UTF-16 is refused, with the cure.
 */
gssize fl_log_lines_read(fl_log_lines *lines, const char *name, int fd, GError **error);

/* The same for all that a growing file has so far. */
bool fl_log_lines_catch_up(fl_log_lines *lines, const char *name, int fd, GError **error);
