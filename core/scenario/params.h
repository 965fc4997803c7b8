/* A plugin's options: as fields to check a scenario against, and as an arm finally has them. */
#pragma once

#include "core/scenario/scenario.h"
#include "core/scenario/shape.h"

/* Rows for the options in a plugin's description, which they borrow from. Dotted names nest. */
struct fl_field *fl_fields_from_options(const cJSON *options);
void fl_fields_free(struct fl_field *fields);

/* Checks the arm's merged params as a whole, fills in the defaults, and sums the phases. */
bool fl_params_complete(fl_scenario *scenario, const struct fl_shape *shape, fl_arm *arm,
                        GError **error);
