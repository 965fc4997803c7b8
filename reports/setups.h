/* How the arms were set up, and the evidence that this took effect. Tables of reports/layout.h. */
#pragma once

#include "lib/json.h"

/* A row for each setting that differs between the arms. The others go into `shared`. */
GPtrArray *fl_setups_differences(const cJSON *entry, GString *shared);

/* A row for each thing that was read back from the kernel, or counted, in each arm. */
GPtrArray *fl_setups_proof(const cJSON *entry);
