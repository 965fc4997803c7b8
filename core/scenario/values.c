#include "core/scenario/values.h"

#include "core/scenario/numbers.h"
#include "core/scenario/texts.h"
#include "lib/text.h"

static bool read_bool(const struct fl_reading *reading, GError **error)
{
    return cJSON_IsBool(reading->value) || fl_fail(error, "write true or false, without quotes");
}

/* A bound is read with its expectation, and a sweep before all the settings that it changes. */
static bool read_elsewhere(G_GNUC_UNUSED const struct fl_reading *reading,
                           G_GNUC_UNUSED GError **error)
{
    return true;
}

#define SCALAR_SCHEMA "{\"type\":[\"string\",\"number\"]}"
#define STRING_SCHEMA "{\"type\":[\"string\"]}"
#define STRINGS_SCHEMA "{\"type\":[\"array\"],\"items\":{\"type\":\"string\"}}"
#define SCALARS_SCHEMA "{\"type\":[\"string\",\"number\",\"array\"]}"
#define TEXTS_SCHEMA                                                                               \
    "{\"type\":[\"object\"],\"additionalProperties\":"                                             \
    "{\"type\":[\"string\",\"number\",\"boolean\",\"null\"]}}"
#define OBJECT_SCHEMA "{\"type\":[\"object\"]}"

static const struct {
    const char *name;
    fl_value_reader *read;
    bool is_scalar; /* A string or a number. */
    const char *schema;
} types[] = {
    [FL_FIELD_BOOL] = {"bool", read_bool, false, "{\"type\":[\"boolean\"]}"},
    [FL_FIELD_COUNT] = {"count", fl_value_read_number, true, "{\"type\":[\"integer\"]}"},
    [FL_FIELD_NUMBER] = {"number", fl_value_read_number, true, "{\"type\":[\"number\"]}"},
    [FL_FIELD_BYTES] = {"bytes", fl_value_read_bytes, true, SCALAR_SCHEMA},
    [FL_FIELD_DURATION] = {"duration", fl_value_read_duration, true, SCALAR_SCHEMA},
    [FL_FIELD_STRING] = {"string", fl_value_read_string, false, STRING_SCHEMA},
    [FL_FIELD_CHOICE] = {"choice", fl_value_read_choice, true, STRING_SCHEMA},
    [FL_FIELD_PATH] = {"path", fl_value_read_path, true, STRING_SCHEMA},
    [FL_FIELD_STRINGS] = {"strings", fl_value_read_strings, false, STRINGS_SCHEMA},
    [FL_FIELD_STATUSES] = {"statuses", fl_value_read_statuses, false, SCALARS_SCHEMA},
    [FL_FIELD_CPU] = {"cpu", fl_value_read_cpu, true, SCALAR_SCHEMA},
    [FL_FIELD_CPUSET] = {"cpuset", fl_value_read_cpuset, true, STRING_SCHEMA},
    [FL_FIELD_NAME] = {"name", fl_value_read_name, true,
                       "{\"type\":[\"string\"],\"pattern\":\"" FL_NAME_PATTERN "\"}"},
    [FL_FIELD_USER] = {"user", fl_value_read_user, true, SCALAR_SCHEMA},
    [FL_FIELD_ENV] = {"variables", fl_value_read_env, false, TEXTS_SCHEMA},
    [FL_FIELD_JDK] = {"jdk", fl_value_read_jdk, true, SCALAR_SCHEMA},
    [FL_FIELD_JDK_RANGE] = {"jdk range", fl_value_read_jdk_range, false, SCALARS_SCHEMA},
    [FL_FIELD_JVM_ARGS] = {"options", fl_value_read_jvm_args, false, STRINGS_SCHEMA},
    [FL_FIELD_CGROUP] = {"v1 or v2", fl_value_read_cgroup, true, SCALAR_SCHEMA},
    [FL_FIELD_BOUND] = {"bound", read_elsewhere, true, SCALAR_SCHEMA},
    [FL_FIELD_BANDWIDTH] = {"bytes a second", fl_value_read_bandwidth, true, SCALAR_SCHEMA},
    [FL_FIELD_TOOL_SIZE] = {"size", fl_value_read_tool_size, true, SCALAR_SCHEMA},
    [FL_FIELD_SWITCH] = {"0 or 1", fl_value_read_switch, false,
                         "{\"type\":[\"boolean\",\"integer\",\"string\"]}"},
    [FL_FIELD_PATHS] = {"paths", fl_value_read_paths, false, STRINGS_SCHEMA},
    [FL_FIELD_PORT] = {"port", fl_value_read_port, true, SCALAR_SCHEMA},
    [FL_FIELD_URL] = {"url", fl_value_read_url, true, STRING_SCHEMA},
    [FL_FIELD_HEADERS] = {"headers", fl_value_read_headers, false, TEXTS_SCHEMA},
    [FL_FIELD_SIGNAL] = {"signal", fl_value_read_signal, true, SCALAR_SCHEMA},
    [FL_FIELD_POINTER] = {"JSON pointer", fl_value_read_pointer, false, STRING_SCHEMA},
    [FL_FIELD_ERRNO] = {"errno", fl_value_read_errno, true, SCALAR_SCHEMA},
    [FL_FIELD_PROBABILITY] = {"probability", fl_value_read_probability, true, SCALAR_SCHEMA},
    [FL_FIELD_PROPORTION] = {"proportion", fl_value_read_proportion, true, SCALAR_SCHEMA},
    [FL_FIELD_SWEEP] = {"lists by path", read_elsewhere, false,
                        "{\"type\":[\"object\"],\"additionalProperties\":"
                        "{\"type\":[\"array\",\"null\"],\"minItems\":1}}"},
    [FL_FIELD_IMAGE] = {"image", fl_value_read_image, true, STRING_SCHEMA},
    [FL_FIELD_MOUNT_POINT] = {"absolute path", fl_value_read_mount_point, true, STRING_SCHEMA},
    [FL_FIELD_CURES] = {"commands by path", fl_value_read_cures, false, TEXTS_SCHEMA},
    [FL_FIELD_COMMANDS] = {"commands", NULL, false, "{\"type\":[\"array\",\"object\"]}"},
    [FL_FIELD_OBJECT] = {"object", NULL, false, OBJECT_SCHEMA},
    [FL_FIELD_MAP] = {"objects by name", NULL, false, OBJECT_SCHEMA},
    [FL_FIELD_LIST] = {"list of objects", NULL, false, "{\"type\":[\"array\"]}"},
    [FL_FIELD_PARAMS] = {"object", NULL, false, OBJECT_SCHEMA},
    [FL_FIELD_TOOL_OPTIONS] = {"object", NULL, false, OBJECT_SCHEMA},
};

bool fl_value_normalize(const struct fl_field *field, cJSON *value, const char *base_folder,
                        GError **error)
{
    bool is_scalar = cJSON_IsString(value) || cJSON_IsNumber(value);
    g_autofree char *text = is_scalar ? fl_json_to_text(value) : g_strdup("");

    if (types[field->type].is_scalar && !is_scalar)
        return fl_fail(error, "this takes one value (%s); write a string or a number",
                       types[field->type].name);
    return types[field->type].read(&(struct fl_reading){field, value, text, base_folder}, error);
}

const char *fl_value_type_name(enum fl_field_type type)
{
    return types[type].name;
}

enum fl_field_type fl_value_type_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (fl_streq(types[i].name, name))
            return (enum fl_field_type)i;
    return FL_FIELD_STRING;
}

const char *fl_value_type_schema(enum fl_field_type type)
{
    return types[type].schema;
}
