/* A guess at the trials that are yet to come, for the progress line. */
#pragma once

#include "core/plan/plan.h"
#include "core/runner/progress.h"

/* For when `plan` is next. Trials timed so far are forgotten, unless they were of its scenario. */
void fl_outlook_update(struct fl_progress *progress, const GPtrArray *plans, const fl_plan *plan,
                       const cJSON *result);
