/* What each type of field accepts. */
#pragma once

#include "core/scenario/fields.h"
#include "lib/error.h"

/*
 * Checks a value that holds no further fields, and rewrites it in its one canonical form:
 * millicores, bytes, seconds, an absolute path, a choice as the table spells it.
 */
bool fl_value_normalize(const struct fl_field *field, cJSON *value, const char *base_folder,
                        GError **error);

const char *fl_value_type_name(enum fl_field_type type);
enum fl_field_type fl_value_type_named(const char *name);

/* The JSON Schema keywords for the type, as JSON text. */
const char *fl_value_type_schema(enum fl_field_type type);
