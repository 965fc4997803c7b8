/* The shards that `merge` was given, checked against each other and against their plan. */
#pragma once

#include "lib/error.h"
#include "lib/result.h"

struct fl_stored_shard {
    char *folder;
    cJSON *result;
    int index;
    enum fl_verdict verdict; /* `aborted` unless it finished. */
};

/* An entry of the whole plan. */
struct fl_slot {
    const cJSON *outlined; /* Its scenario in the outline. */
    cJSON *point;
    bool starts_scenario;
    int owner;
};

typedef struct fl_shard_set {
    GPtrArray *shards; /* As they were named, duplicates too. */
    GPtrArray *chosen; /* By index: the worst of its copies, so a retry hides nothing; or NULL. */
    GPtrArray *empty_folders; /* Those without a result. */
    GArray *slots;
    int count; /* How many shards there should be; 0 if none is there to say. */
} fl_shard_set;

fl_shard_set *fl_shard_set_new(void);
void fl_shard_set_free(fl_shard_set *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_shard_set, fl_shard_set_free)

/* Takes over a result that fl_result_check() has passed. */
bool fl_shard_set_add(fl_shard_set *set, const char *folder, cJSON *result, GError **error);

/* `path` is a shard's folder, or its result.json. */
bool fl_shard_set_read(fl_shard_set *set, const char *path, GError **error);
