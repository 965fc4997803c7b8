/* One finding as terminal text. */
#pragma once

#include "lib/json.h"

/* Its summary after `lead`, such as "Found: ". A lock's holder also gets its key frames. */
void fl_findings_render(GString *out, const char *lead, const cJSON *finding);
