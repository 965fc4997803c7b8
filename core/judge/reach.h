/* Whether each arm's pressure reached its target, by the kernel's counters for that. */
#pragma once

#include "core/plan/plan.h"

/* Adds "reached" and "finding" to the `target` of each arm with a fault. It reads the summaries. */
void fl_reach_judge(const fl_plan *plan, cJSON *entry);
