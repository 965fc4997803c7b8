/* What broke in one scenario, by how much, why, and whether the fix worked. */
#pragma once

#include "lib/json.h"

/* Adds a row of a question and its answer for each, to a table of reports/layout.h. */
void fl_answers_add(GPtrArray *answers, const cJSON *entry);
