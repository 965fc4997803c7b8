/*
 * A detached process that undoes the journal if the runner dies without doing so. It also ends a
 * runner that does not heed the kill switch or the deadline.
 */
#pragma once

#include "containers/journal.h"

#include <sys/types.h>

struct fl_janitor {
    pid_t pid; /* 0 until it is started. */
    int pipe_fd;
    double deadline; /* The run's, or infinity. The caller sets it first. */
};

/* Starts it, unless it is at work: one that was killed is replaced. */
bool fl_janitor_ensure(struct fl_janitor *janitor, const fl_journal *journal, GError **error);

/* Tells it that the runner is ending, and is not to be hurried. */
void fl_janitor_announce_end(const struct fl_janitor *janitor);

/* Tells it that the runner has done its own undoing, and waits for it to go. */
void fl_janitor_dismiss(struct fl_janitor *janitor);
