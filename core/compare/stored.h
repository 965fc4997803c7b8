/* Two stored results, made into one whose entries are pairs. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

/* `path` is a result's folder, or its result.json. */
cJSON *fl_stored_load_run(const char *path, GError **error);

/*
 * Adds the entries that both have to the result, a change for each that only one has, and
 * `comparison.warnings` about what else differs.
 */
void fl_stored_pair_up(const cJSON *const runs[2], char *const paths[2], cJSON *result);
