/* What the readers of each type of field share. */
#pragma once

#include "lib/error.h"
#include "lib/field.h"
#include "lib/json.h"

struct fl_reading {
    const struct fl_field *field;
    cJSON *value;
    const char *text; /* A string's text or a number's digits. */
    const char *base_folder;
};

/* Checks the value, and rewrites it in its canonical form. */
typedef bool fl_value_reader(const struct fl_reading *reading, GError **error);
