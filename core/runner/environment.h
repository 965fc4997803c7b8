/* A program's whole environment. As in a container, it inherits next to nothing from ours. */
#pragma once

#include "core/runner/trial.h"

/* In these, `extra` is a list of NAME=value entries, an object of values by name, or NULL. */

/* It fails the trial if the JDK would not read all of jvm_args. */
GStrv fl_environment_of_workload(struct fl_trial_state *trial, const cJSON *extra);

/* For a helper or a hook on the host. */
GStrv fl_environment_outside(struct fl_trial_state *trial, const cJSON *extra);

/* For a dependency, or a command that runs in it. */
GStrv fl_environment_of_dependency(const struct fl_trial_state *trial,
                                   const struct fl_planned_dependency *dependency,
                                   const cJSON *extra);

/* For a neighbor, which the scenario's variables must not steer. */
GStrv fl_environment_basic(const fl_user *user);
