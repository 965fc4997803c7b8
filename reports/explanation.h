/* The text form of `faultlab explain`, rendered from the same JSON that --json prints. */
#pragma once

#include "lib/json.h"

void fl_explanation_render(GString *out, const cJSON *explanation);
