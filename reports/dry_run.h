/* What a scenario would do, from the entry of a dry run. */
#pragma once

#include "lib/json.h"

void fl_dry_run_render(GString *out, const cJSON *entry, const cJSON *result);
