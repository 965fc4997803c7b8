/* The parts of an arm that concern what faultlab did not create: a running service, and a target.
 */
#pragma once

#include "core/scenario/scenario.h"

/* For scenario->intrusions. `what` completes "this would ...". */
void fl_staging_note_intrusion(fl_scenario *scenario, const cJSON *node, const char *what);

/* Once the arm's params are complete, and it is known whether it uses a running service. */
bool fl_staging_check(fl_scenario *scenario, const fl_arm *arm, GError **error);

/* Whether the arm's target has a limit to be tightened. */
bool fl_staging_tightens(const fl_arm *arm);
