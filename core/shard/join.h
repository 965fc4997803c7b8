/* Makes one run of its shards' results. */
#pragma once

#include "core/shard/set.h"
#include "lib/result.h"

/* Completes a result of fl_record_result(), by moving the shards' entries there. */
enum fl_verdict fl_shard_join(const fl_shard_set *set, cJSON *result);
