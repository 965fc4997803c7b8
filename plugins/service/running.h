/* A trial against a service that was running already: health, load, and health again. */
#pragma once

#include "plugins/service/config.h"

/* clang-format off */
#define RUNNING_METRICS                                                                            \
    {"healthy_before", "count", "higher", "Without argv: 1 if it was healthy before the window."}, \
    {"healthy_after", "count", "higher", "Without argv: 1 if it was healthy again after the window."}, \
    {"health_recovery_time", "seconds", "lower",                                                   \
     "Without argv: from the window's close until it was healthy again."}
/* clang-format on */

enum fl_status running_run(const struct fl_host *host, const struct fl_trial *trial);
