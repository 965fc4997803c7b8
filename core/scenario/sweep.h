/* A sweep: the file's, --sweep's and repeated --jdk's lists, and one point among them. */
#pragma once

#include "core/scenario/scenario.h"

enum {
    FL_SWEEP_POINTS_MAX = 1000
};

/* The item that a point takes from one of a sweep's lists. The last list changes fastest. */
const cJSON *fl_sweep_value_at(const cJSON *list, int point_index);

/* Gives scenario->shown the values of options->point_index, in place of its `sweep`. */
bool fl_sweep_apply(fl_scenario *scenario, const struct fl_load_options *options, GError **error);

/* Appends a scenario for each point, or the only one. */
bool fl_sweep_load(const char *path, const GString *text, const struct fl_load_options *options,
                   GPtrArray *scenarios, GError **error);
