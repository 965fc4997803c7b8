/* The keys of a scenario. These rows drive checking, the schema, `describe` and the reference. */
#pragma once

#include "lib/field.h"
#include "lib/json.h"

enum {
    FL_SCENARIO_FORMAT = 1,
    FL_ARMS_MAX = 64,
    FL_TRIALS_MAX = 100000,
};

extern const struct fl_field fl_scenario_fields[];

/* The keys that an arm can override. */
extern const char *const fl_setting_keys[];
