/* What is said of a shard, and of a run that was merged from shards. */
#pragma once

#include "lib/json.h"

/* The note on each entry of a shard. */
char *fl_shards_note(const cJSON *result);

/* Which shard the result is, and how much of the plan it has. */
char *fl_shards_extent(const cJSON *result);

/* Of how many shards and hosts a merged result is. */
char *fl_shards_origin(const cJSON *result);

/* For the terminal: what follows a shard's last plan, or its last entry; and a merged run. */
void fl_shards_plan(GString *out, const cJSON *result);
void fl_shards_closing(GString *out, const cJSON *result, const char *folder);
void fl_shards_merged(GString *out, const cJSON *result, const char *folder);
