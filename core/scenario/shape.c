#include "core/scenario/shape.h"

#include "core/scenario/dependencies.h"
#include "core/scenario/values.h"
#include "lib/text.h"

/* A key that is right, but one level too high. */
static const char *rightful_parent(const struct fl_shape *shape, const struct fl_field *fields,
                                   const char *key)
{
    for (; fields->name; fields++) {
        const struct fl_field *inner =
            fields->type == FL_FIELD_PARAMS ? shape->params : fields->fields;
        bool is_object = fields->type == FL_FIELD_PARAMS || fields->type == FL_FIELD_OBJECT;
        if (is_object && inner && fl_field_find(inner, key))
            return fields->name;
    }
    return NULL;
}

static bool refuse_key(const struct fl_shape *shape, const struct fl_field *fields,
                       const cJSON *member, GError **error)
{
    const char *parent = rightful_parent(shape, fields, member->string);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (const struct fl_field *field = fields; field->name; field++)
        g_ptr_array_add(names, (char *)field->name);
    g_autofree char *suggestion = parent ? g_strdup_printf("move it under \"%s\"", parent)
                                         : fl_suggest(member->string, names);
    return fl_fail_at(shape->document, member, error, "unknown key \"%.80s\"; %s", member->string,
                      suggestion);
}

static bool check_members(const struct fl_shape *shape, const struct fl_field *fields,
                          cJSON *object, GError **error);

static bool check_collection(const struct fl_shape *shape, const struct fl_field *field,
                             cJSON *value, GError **error)
{
    if (field->takes_one && cJSON_IsObject(value))
        return fl_shape_check(shape, field->fields, value, error);
    if (field->type == FL_FIELD_LIST && !cJSON_IsArray(value))
        return fl_fail_at(shape->document, value, error, "write a list, such as [{...}, {...}]");
    if (field->type == FL_FIELD_MAP && !cJSON_IsObject(value))
        return fl_fail_at(shape->document, value, error,
                          "write an object, such as {\"name\": {...}}");
    FL_JSON_EACH (item, value)
        if (!(field->is_patched && cJSON_IsNull(item)) &&
            !fl_shape_check(shape, field->fields, item, error))
            return false;
    return true;
}

static bool check_value(const struct fl_shape *shape, const struct fl_field *field, cJSON *value,
                        GError **error);

static bool check_commands(const struct fl_shape *shape, const struct fl_field *field, cJSON *value,
                           GError **error)
{
    g_autoptr(GPtrArray) commands = fl_hook_commands(value);

    if (!cJSON_IsArray(value) && !cJSON_IsObject(value))
        return fl_fail_at(
            shape->document, value, error,
            "no shell splits this, so write a list of words, such as [\"sh\", \"-c\", "
            "\"...\"]");
    for (guint i = 0; i < commands->len; i++) {
        cJSON *command = commands->pdata[i];
        if (cJSON_IsObject(command)
                ? !fl_shape_check(shape, field->fields, command, error)
                : !check_value(shape, fl_field_find(field->fields, "argv"), command, error))
            return false;
    }
    return true;
}

static bool check_value(const struct fl_shape *shape, const struct fl_field *field, cJSON *value,
                        GError **error)
{
    switch (field->type) {
    case FL_FIELD_COMMANDS:
        return check_commands(shape, field, value, error);
    case FL_FIELD_OBJECT:
        return (field->is_patched ? check_members : fl_shape_check)(shape, field->fields, value,
                                                                    error);
    case FL_FIELD_PARAMS:
        return !shape->params || check_members(shape, shape->params, value, error);
    case FL_FIELD_TOOL_OPTIONS:
        /* The tool may be named at another level, so they are checked after the merge. */
        return cJSON_IsObject(value) ||
               fl_fail_at(shape->document, value, error,
                          "write an object of the tool's options, such as {\"iodepth\": 8}");
    case FL_FIELD_MAP:
    case FL_FIELD_LIST:
        return check_collection(shape, field, value, error);
    default:
        if (fl_value_normalize(field, value, shape->base_folder, error))
            return true;
        fl_document_blame(shape->document, value, error);
        return false;
    }
}

static bool has_required(const struct fl_field *fields)
{
    for (; fields->name; fields++)
        if (fields->is_required)
            return true;
    return false;
}

static bool check_members(const struct fl_shape *shape, const struct fl_field *fields,
                          cJSON *object, GError **error)
{
    if (cJSON_IsNull(object) && !has_required(fields))
        return fl_fail_at(shape->document, object, error,
                          "this has no value; write {} for an object without keys");
    if (!cJSON_IsObject(object))
        return fl_fail_at(shape->document, object, error, "write an object, such as {\"%s\": ...}",
                          fields->name ? fields->name : "key");
    FL_JSON_EACH (member, object) {
        const struct fl_field *field = fl_field_find(fields, member->string);
        if (!field)
            return refuse_key(shape, fields, member, error);
        if (!cJSON_IsNull(member) && !check_value(shape, field, member, error))
            return false;
    }
    return true;
}

static bool check_required(const fl_document *document, const struct fl_field *fields,
                           const cJSON *object, GError **error)
{
    for (; fields->name; fields++) {
        const cJSON *member = fl_json_get(object, fields->name);
        if (fields->is_required && (!member || cJSON_IsNull(member)))
            return fl_fail_at(document, object, error, "the key \"%s\" is missing; add it. %s",
                              fields->name, fields->help ? fields->help : "");
    }
    return true;
}

bool fl_shape_check(const struct fl_shape *shape, const struct fl_field *fields, cJSON *object,
                    GError **error)
{
    return check_members(shape, fields, object, error) &&
           check_required(shape->document, fields, object, error);
}

bool fl_shape_fill_fallback(const struct fl_shape *shape, const struct fl_field *option,
                            cJSON *object, GError **error)
{
    const cJSON *given = fl_json_get(object, option->name);

    if (!option->fallback || (given && !cJSON_IsNull(given)))
        return true;

    g_autofree char *origin = g_strdup_printf("the default for %s.%s",
                                              object->string ? object->string : "[]", option->name);
    cJSON *value = fl_document_parse_value(shape->document, option->fallback, origin, error);
    if (!value)
        return false;
    fl_json_put(object, option->name, value);
    if (option->type == FL_FIELD_STRING)
        fl_json_become_string(value, option->fallback);
    return check_value(shape, option, value, error);
}
