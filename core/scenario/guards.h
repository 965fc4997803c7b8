/* `abort_if`, and the guards that every scenario has. */
#pragma once

#include "core/scenario/scenario.h"

/* Fills in scenario->guards, once its arms and metrics are known. */
bool fl_guards_read(fl_scenario *scenario, GError **error);

/* False where the series is of something that the arm lacks, such as a neighbor. */
bool fl_guard_applies(const struct fl_guard *guard, const fl_arm *arm);
