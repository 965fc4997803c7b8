/*
 * The undo journal: one file a run, one JSON line a change, written before the change is made.
 * The runner undoes it; failing that the janitor; failing that `clean` or the next run.
 */
#pragma once

#include "containers/change.h"

#include <sys/types.h>

typedef struct fl_journal fl_journal;

/* A place in it, to come back to. */
struct fl_journal_mark {
    off_t bytes;
    guint lines;
};

/* The run counts as live for as long as this process keeps the journal open. */
fl_journal *fl_journal_create(const char *run_name, GError **error);

const char *fl_journal_path(const fl_journal *journal);

bool fl_journal_add(fl_journal *journal, const cJSON *entry, GError **error);

/* Adds what fl_change_new() makes of these. */
bool fl_journal_record(fl_journal *journal, enum fl_change change, const char *path,
                       const char *detail, GError **error);

struct fl_journal_mark fl_journal_end(const fl_journal *journal);

/* Undoes what came after the mark, and forgets it unless it adds a sentence to `leftovers`. */
bool fl_journal_rewind(fl_journal *journal, struct fl_journal_mark mark, GPtrArray *leftovers);

void fl_journal_free(fl_journal *journal);

struct fl_cleanup {
    int runs_cleaned;
    int runs_live;
    GPtrArray *leftovers; /* Sentences, owned by the array. */
};

/* Undoes a journal in reverse. It is deleted unless something is left over. */
void fl_journal_undo(const char *path, struct fl_cleanup *cleanup);

/* Does so for every run in the folder that is no longer live. Another user's are left over. */
void fl_journal_undo_abandoned(const char *folder, struct fl_cleanup *cleanup);

/* Likewise in our state folder, and in the same person's other one. */
void fl_journal_undo_all_abandoned(struct fl_cleanup *cleanup);
