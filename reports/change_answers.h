/* What a comparison found: what broke, by how much, why, and what got better. */
#pragma once

#include "lib/json.h"

/* Adds rows as fl_answers_add() does. */
void fl_change_answers_add(GPtrArray *answers, const cJSON *result);
