#pragma once

#include "core/scenario/scenario.h"

/* Fills in scenario->expectations, with bounds in their metric's own unit. */
bool fl_expectations_read(fl_scenario *scenario, GError **error);
