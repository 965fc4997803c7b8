/* A stream of a trial's output, stored with secrets masked and, past the cap, its middle cut. */
#pragma once

#include "lib/error.h"

/* What is left of one trial's 64 MiB, which all of its logs share. */
struct fl_log_budget {
    size_t head_bytes;
    size_t tail_bytes;
};

struct fl_log_budget fl_log_budget_for_trial(void);

typedef struct fl_log fl_log;

/* Takes over the descriptor. */
fl_log *fl_log_new(int fd, const GPtrArray *secrets, struct fl_log_budget *budget);

bool fl_log_write(fl_log *log, const char *data, size_t size, GError **error);

/* Writes the tail, and frees the log. */
bool fl_log_finish(fl_log *log, GError **error);

/* The last few lines of a stored log; empty if `fd` is -1. */
char *fl_log_last_lines(int fd);
