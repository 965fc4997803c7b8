/* How a run's scenarios and points are dealt out to shards, and what each records of the whole. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

enum {
    FL_SHARDS_MAX = 10000
};

struct fl_shard {
    int index;
    int count;
};

/* "I/N" */
bool fl_shard_parse(const char *text, struct fl_shard *ret_shard, GError **error);

/* The shard that runs a point of a scenario, whose entries start at `first_entry` in the plan. */
int fl_shard_owner(int shard_count, int first_entry, int point_index, int point_count);

/* Adds what a loaded scenario masks and the plan still depends on, such as values in `env`. */
void fl_shard_gather_masked(GString *masked_values, const char *path, const GString *text,
                            char *const *assignments);

/* The result's `shard`, from all the plan's scenarios. */
cJSON *fl_shard_describe(struct fl_shard shard, const GPtrArray *scenarios,
                         const GString *masked_values);

/* Drops the scenarios of the other shards. */
void fl_shard_select(struct fl_shard shard, GPtrArray *scenarios);
