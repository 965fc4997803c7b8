/* A schedule's textfile. */
#pragma once

#include "lib/json.h"

/* `attempt` is what `publish --json` prints. Either it or `result` may be NULL. */
void fl_prometheus_render_attempt(GString *out, const cJSON *attempt, const cJSON *result);
