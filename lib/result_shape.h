/* What the readers of a result take for granted. Keys that are unknown here may hold anything. */
#pragma once

#include "lib/json.h"

/* The first place that breaks a rule, such as "scenarios[0].arms.fault.trials"; or NULL. */
char *fl_result_find_damage(const cJSON *result);
