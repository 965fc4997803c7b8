/* Turns the top level and each arm's patches into that arm's own settings. */
#pragma once

#include "core/scenario/scenario.h"
#include "core/scenario/shape.h"

#define FL_DEFAULT_ARM "baseline"

bool fl_arms_resolve(fl_scenario *scenario, const struct fl_shape *shape, GError **error);

/* Fails, with a suggestion, unless the string `reference` names an arm. */
bool fl_arms_check_reference(const fl_scenario *scenario, const cJSON *reference, GError **error);

void fl_arm_free(fl_arm *arm);
