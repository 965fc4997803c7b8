/*
 * The ledger of a result that --results made: a JSON line on the folder, and then one for each
 * file, written before the file is made. Retention deletes nothing that is not in it.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FL_LEDGER_FILE ".ledger"

struct fl_ledgered {
    char *path;
    double order; /* It rises from each result to the next, whatever the clock does. */
};

/* Puts the folder after all those beside it. Like fl_ledger_add(), it sets errno on failure. */
bool fl_ledger_begin(int folder_fd, const char *folder);

bool fl_ledger_add(int folder_fd, const char *relative_path);

bool fl_ledger_exists(int folder_fd);

/* The relative paths, some of which may never have been made. */
GPtrArray *fl_ledger_list_files(int folder_fd);

/* The results in `parent`, newest first. A link, or one under another name, is the user's. */
GArray *fl_ledger_list_results(const char *parent);
