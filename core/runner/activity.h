/* How long a run took, and how busy the whole host was meanwhile. */
#pragma once

#include "lib/json.h"

struct fl_activity {
    double taken;
    double busy_ticks;
    double stolen_ticks;
    double all_ticks;
};

struct fl_activity fl_activity_now(void);

/* Sets the result's `duration` and `host_activity`, for the time since `start`. */
void fl_activity_record(cJSON *result, struct fl_activity start);
