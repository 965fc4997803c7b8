#pragma once

#include "core/plan/plan.h"

/*
 * A program's whole environment. As in a container, it inherits next to nothing from ours.
 * `extra` holds the plugin's NAME=value entries.
 */
GStrv fl_environment_build(const struct fl_planned_arm *arm, int round, const cJSON *extra,
                           bool is_outside);
