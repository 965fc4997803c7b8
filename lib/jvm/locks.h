/* Who holds up whom, from the dumps of one JVM in the order in which they were taken. */
#pragma once

#include "lib/json.h"
#include "lib/jvm/dump.h"

/*
 * The "lock_holder" finding, on the holder with the most threads behind it in any of the dumps, or
 * NULL if nobody waits for a lock. docs/shell/thread-dumps.md lists its keys.
 */
cJSON *fl_locks_finding(const GPtrArray *dumps);

/* An array of "deadlock" findings: one for each cycle in the latest dump that has any. */
cJSON *fl_locks_deadlocks(const GPtrArray *dumps);
