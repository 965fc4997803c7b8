#include "lib/field.h"

#include "lib/text.h"

const struct fl_field *fl_field_find(const struct fl_field *fields, const char *name)
{
    for (; fields->name; fields++)
        if (fl_streq(fields->name, name))
            return fields;
    return NULL;
}
