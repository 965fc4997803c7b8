/* Checks a tree against the field tables, and leaves its values in canonical form. */
#pragma once

#include "core/scenario/document.h"
#include "core/scenario/fields.h"

struct fl_shape {
    fl_document *document;
    const char *base_folder;
    const struct fl_field *params; /* NULL when the plugin cannot say, so they go unchecked. */
};

/* A null counts as absent. Required params are left for later, as an arm may supply them. */
bool fl_shape_check(const struct fl_shape *shape, const struct fl_field *fields, cJSON *object,
                    GError **error);

/* Gives an object the option's default, if the option has one and the object has no value. */
bool fl_shape_fill_fallback(const struct fl_shape *shape, const struct fl_field *option,
                            cJSON *object, GError **error);
