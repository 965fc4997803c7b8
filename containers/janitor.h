/*
 * A detached process that undoes the journal if the runner dies without doing so. It also ends a
 * runner that hangs with a fault on, or does not heed the kill switch or the deadline.
 */
#pragma once

#include "containers/journal.h"

#include <sys/types.h>

struct fl_janitor {
    pid_t pid; /* 0 until it is started. */
    int pipe_fd;
    double next_beat; /* 0 while it expects none. */
    double deadline;  /* The run's, or infinity. The caller sets it first. */
};

/* Starts it, unless it is at work: one that was killed is replaced. */
bool fl_janitor_ensure(struct fl_janitor *janitor, const fl_journal *journal, GError **error);

/* While the runner is pressing, it must say so again and again, or be taken for hung. */
void fl_janitor_report(struct fl_janitor *janitor, bool is_pressing);

/* Tells it that the runner is ending, which may take a while. */
void fl_janitor_announce_end(const struct fl_janitor *janitor);

/* Tells it that the runner has done its own undoing, and waits for it to go. */
void fl_janitor_dismiss(struct fl_janitor *janitor);
