/* A program's whole environment. As in a container, it inherits next to nothing from ours. */
#pragma once

#include "core/runner/trial.h"

/* For a program of the plugin's. `extra` holds its NAME=value entries. */
GStrv fl_environment_build(const struct fl_trial_state *trial, const cJSON *extra, bool is_outside);

/* For a neighbor, which the scenario's variables must not steer. */
GStrv fl_environment_basic(const fl_user *user);
