/* One GC log of `faultlab explain`, for a terminal. */
#pragma once

#include "lib/json.h"

void fl_pauses_render(GString *out, const cJSON *log);
