/* Brings the shards' logs, dumps and series into the merged result's folder. */
#pragma once

#include "core/shard/set.h"
#include "core/store/store.h"

/*
 * Gives each entry the folder that a single run would have, and rewrites its paths. A file that is
 * missing, or is a link, is dropped with a warning; only a failure to write is an error.
 */
bool fl_shard_copy_files(const fl_shard_set *set, cJSON *merged, const fl_store *store,
                         GError **error);
