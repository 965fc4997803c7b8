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

/* Pieces may end anywhere. Memory is bounded: a line loses what it has beyond 8 MiB. */
void fl_log_lines_feed(fl_log_lines *lines, const char *bytes, size_t length);
void fl_log_lines_finish(fl_log_lines *lines);

/* Refuses a file whose first bytes show that it is compressed or UTF-16, and names the cure. */
bool fl_log_check_encoding(const char *name, const char *bytes, size_t length, GError **error);
