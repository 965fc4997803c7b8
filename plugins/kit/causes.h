/* Counts errors by their cause, so that a report can say what went wrong. */
#pragma once

#include "lib/json.h"

#include <faultlab/plugin.h>

/* `counts` is an object that maps each cause to a number. */
void fl_causes_count(cJSON *counts, const char *cause);

/* Records the finding `request_errors`, unless there were none. */
void fl_causes_report(const struct fl_host *host, const cJSON *counts);
