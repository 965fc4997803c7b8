/* What an entry's expectations come to, in one sentence for each thing that they show. */
#pragma once

#include "lib/json.h"

/* `shows` is "symptom", "cause", "cure" or NULL. Gives NULL if no expectation shows that. */
const char *fl_conclusion_on(const cJSON *entry, const char *shows);
