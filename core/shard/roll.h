/* Which shards are there, and what that makes of the merged run's verdict. */
#pragma once

#include "core/shard/set.h"
#include "lib/result.h"

/* Sets the result's `verdict`, `complete` and `reason`, and lists the culprits in its `merged`. */
enum fl_verdict fl_roll_call(const fl_shard_set *set, cJSON *result);
