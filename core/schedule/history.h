/* The results that a schedule has left under its --results folder. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

typedef struct fl_history {
    char *new_folder;     /* The newest finished one that had not been reviewed, or NULL. */
    cJSON *new_result;    /* NULL if that has none that can be read. */
    GError *unreadable;   /* Why not. */
    double last_run_time; /* The start of the newest with a trial, or else the first review. */
    int deleted;
    GPtrArray *failures; /* Sentences on what could not be written or deleted. */
} fl_history;

/* Marks the results as seen, and deletes all but the newest `keep`; with 0, none. */
fl_history *fl_history_review(const char *folder, guint keep);

void fl_history_free(fl_history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_history, fl_history_free)
