/* Threads counted by pool, which only their names reveal. */
#pragma once

#include "lib/json.h"
#include "lib/jvm/dump.h"

/* An array of {name, threads, states}, largest first. Every thread is in exactly one. */
cJSON *fl_pools_count(const struct fl_dump *dump);
