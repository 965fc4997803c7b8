/* What a run would do, without doing it. */
#pragma once

#include "core/plan/plan.h"

/* Makes a plan of the result, with the cgroup files that each arm would get. */
enum fl_verdict fl_dry_run(cJSON *result, const GPtrArray *plans, const fl_machine *machine);
