#pragma once

#include "core/scenario/scenario.h"

/* Expands ${SCENARIO_DIR} and ${env:NAME} in the settings under scenario->root. */
bool fl_variables_expand(fl_scenario *scenario, GError **error);
