#pragma once

#include "core/plan/plan.h"

/* Gives each arm its JDK, or else an obstacle, and notes a choice that the user may not expect. */
void fl_jdk_choose(fl_plan *plan, fl_jdk_finder *finder);
