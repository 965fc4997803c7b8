/* The part of an arm's plan that is its target. */
#pragma once

#include "core/plan/plan.h"

/* Fills in arm->target. */
void fl_targets_plan(struct fl_planned_arm *arm);

/* The target as it is now. Fails as unsupported, with the cure, if it cannot be used as planned. */
fl_target *fl_targets_find(const struct fl_planned_arm *arm, const fl_cgroup *ours, GError **error);

/* Fails likewise if a guard watches a series that this target cannot give. */
bool fl_targets_check_guards(const fl_target *target, const GArray *guards, GError **error);
