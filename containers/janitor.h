/* A detached process that undoes the journal if the runner dies without doing so. */
#pragma once

#include "containers/journal.h"

#include <sys/types.h>

struct fl_janitor {
    pid_t pid; /* 0 until it is started. */
    int pipe_fd;
};

bool fl_janitor_start(struct fl_janitor *janitor, const fl_journal *journal, GError **error);

/* Tells it that the runner has done its own undoing, and waits for it to go. */
void fl_janitor_dismiss(struct fl_janitor *janitor);
