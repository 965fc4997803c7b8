/* --set, --jdk and --trials: changes to a scenario from the command line. */
#pragma once

#include "core/scenario/scenario.h"

/* Changes scenario->shown, and warns of each change that an arm overrides. */
bool fl_assign_all(fl_scenario *scenario, const struct fl_load_options *options, GError **error);

/* PATH=VALUE as it may be stored: with the values of environment variables masked. */
char *fl_assignment_masked(const char *assignment);
