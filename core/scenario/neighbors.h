/* What can be checked of an arm's neighbors only once its patches are merged. */
#pragma once

#include "core/neighbors/tool.h"
#include "core/scenario/scenario.h"
#include "core/scenario/shape.h"

/*
 * Checks each neighbor's options against its tool's, and fills in the defaults, among them the
 * size of the scratch disk.
 */
bool fl_neighbors_resolve(fl_scenario *scenario, const struct fl_shape *shape, fl_arm *arm,
                          GError **error);

bool fl_neighbors_uses_scratch_disk(const cJSON *neighbor);

/* Adds the metrics of the arm's neighbors, described by their full names. */
void fl_neighbors_describe_metrics(const fl_arm *arm, cJSON *metrics);

/* Its name, summary, options and metrics, in the form of a plugin's description. */
cJSON *fl_neighbors_describe_tool(const struct fl_tool *tool);
