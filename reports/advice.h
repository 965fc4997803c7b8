/* What to do about a verdict other than `met`. */
#pragma once

#include "lib/json.h"

/* Both give NULL for `met`. The sentence starts in lower case, to follow "Next: ". */
const char *fl_advice_for_entry(const cJSON *entry);

/* `folder` is where the result is, or NULL for a report that lies in it. */
char *fl_advice_for_result(const cJSON *result, const char *folder);
