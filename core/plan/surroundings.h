/* The part of an arm's plan that lies around the workload: its neighbors, and their disk. */
#pragma once

#include "core/plan/plan.h"

/* Fills in arm->neighbors, once the arm's own container is planned. */
void fl_surroundings_plan(struct fl_planned_arm *arm, const fl_machine *machine);

/* Fails as unsupported, with the cure, if this host lacks a tool or the room. */
bool fl_surroundings_check(const struct fl_planned_arm *arm, const fl_machine *machine,
                           GError **error);

void fl_surroundings_free(struct fl_planned_arm *arm);
