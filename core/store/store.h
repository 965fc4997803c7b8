/* The result folder: result.json, and the reports, logs and series beside it. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

typedef struct fl_store {
    char *shown_path; /* As the user would type it. */
    char *folder;
    char *temporary_file;
    int lock_fd;
    bool has_ledger;
    double next_save;
} fl_store;

/* `chosen` must be new or empty. Without it, the folder is dated and named after `label`. */
fl_store *fl_store_create(const char *chosen, const char *label, GError **error);

/* A dated folder under `parent`, with a ledger of its files. */
fl_store *fl_store_create_under(const char *parent, const char *label, GError **error);

/* A folder that holds a result already. */
fl_store *fl_store_reopen(const char *folder, GError **error);

/* Likewise, but with no need to write there, and so not for saving. */
fl_store *fl_store_visit(const char *folder, GError **error);

/* Takes a visited folder's lock, which fails while its run lives. */
bool fl_store_try_lock(const fl_store *store);

/* Deletes the files in its ledger, and then the folders that this leaves empty. */
bool fl_store_delete(const fl_store *store, GError **error);

/* Like `mkdir -p`, but what it makes belongs to the invoking user. Sets errno on failure. */
bool fl_store_make_folders(const char *path);

void fl_store_free(fl_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_store, fl_store_free)

/* Whether `chosen`, which may be NULL, is new or empty. It makes nothing. */
bool fl_store_check(const char *chosen, GError **error);

/* Two entries may share a name, but not a folder. `uses` counts the names given so far. */
char *fl_store_name_folder(cJSON *uses, const char *name);

/* These take a path within the folder. What they make is the invoking user's; failure is -1. */
int fl_store_create_file(const fl_store *store, const char *relative_path, GError **error);
int fl_store_open_file(const fl_store *store, const char *relative_path);
void fl_store_remove_file(const fl_store *store, const char *relative_path);

/* Replaces result.json atomically. */
bool fl_store_save(fl_store *store, const cJSON *result, GError **error);

/* Likewise each of the reports. */
bool fl_store_save_reports(const fl_store *store, const cJSON *result, GError **error);

/* Whether another save now would keep saving within 1% of the run's time. */
bool fl_store_is_save_due(const fl_store *store);
