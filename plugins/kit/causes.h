/* Errors by their cause, so that a report can say what went wrong. */
#pragma once

#include "lib/json.h"

#include <faultlab/plugin.h>

/* Records the finding `request_errors`, unless `counts`, an object of numbers by cause, is empty.
 */
void fl_causes_report(const struct fl_host *host, const cJSON *counts);
