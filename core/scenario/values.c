#include "core/scenario/values.h"

#include "core/images/reference.h"
#include "lib/cpulist.h"
#include "lib/http_syntax.h"
#include "lib/jvm/finder.h"
#include "lib/process.h"
#include "lib/statuses.h"
#include "lib/syscall_names.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

struct reading {
    const struct fl_field *field;
    cJSON *value;
    const char *text; /* A string's text or a number's digits. */
    const char *base_folder;
};

static bool store_in_range(const struct reading *reading, double number, const char *unit,
                           GError **error)
{
    const struct fl_field *field = reading->field;

    if (field->max > field->min && (number < field->min || number > field->max)) {
        g_autofree char *min = fl_format_value(field->min, unit);
        g_autofree char *max = fl_format_value(field->max, unit);
        bool lacks_unit = number > 0 && fl_parse_decimal(reading->text, &number);
        if (lacks_unit && fl_streq(unit, "seconds") && number > field->max)
            return fl_fail(error,
                           "%s means seconds, and the most is %s; add a unit, as in \"100ms\"",
                           reading->text, max);
        if (lacks_unit && fl_streq(unit, "bytes") && number < field->min)
            return fl_fail(error, "%s means bytes, and the least is %s; did you mean \"%sMi\"?",
                           reading->text, min, reading->text);
        return fl_fail(error, "%s is past the limit; use a value from %s to %s", reading->text, min,
                       max);
    }
    fl_json_become_number(reading->value, number);
    return true;
}

static bool read_bool(const struct reading *reading, GError **error)
{
    return cJSON_IsBool(reading->value) || fl_fail(error, "write true or false, without quotes");
}

static bool read_number(const struct reading *reading, GError **error)
{
    double number;

    if (!fl_parse_decimal(reading->text, &number))
        return fl_fail(error, "\"%s\" is not a number; write one such as 5", reading->text);
    if (reading->field->type == FL_FIELD_COUNT &&
        (number != floor(number) || number < fmin(reading->field->min, 0) || number > 1e15))
        return fl_fail(error, "%s is not a count; write a whole number such as 5", reading->text);
    return store_in_range(reading, number, NULL, error);
}

static bool read_bytes(const struct reading *reading, GError **error)
{
    int64_t bytes;

    return fl_parse_bytes(reading->text, &bytes, error) &&
           store_in_range(reading, (double)bytes, "bytes", error);
}

static bool read_bytes_spelled(const struct reading *reading, const char *pattern,
                               const char *replacement, GError **error)
{
    g_autofree char *text =
        g_regex_replace(fl_pattern(pattern), reading->text, -1, 0, replacement, 0, NULL);
    struct reading respelled = *reading;

    respelled.text = text ? text : reading->text;
    return read_bytes(&respelled, error);
}

static bool read_bandwidth(const struct reading *reading, GError **error)
{
    return read_bytes_spelled(reading, "(?i)\\s*/\\s*s(ec)?\\s*$", "", error);
}

static bool read_tool_size(const struct reading *reading, GError **error)
{
    return read_bytes_spelled(reading, "(?i)([kmgt])b?\\s*$", "\\1i", error);
}

static bool read_switch(const struct reading *reading, GError **error)
{
    double number = cJSON_IsTrue(reading->value);

    if (!cJSON_IsBool(reading->value) &&
        (!fl_parse_decimal(reading->text, &number) || (number != 0 && number != 1)))
        return fl_fail(error, "write 1 or 0, or true or false without quotes");
    return store_in_range(reading, number, NULL, error);
}

static bool read_cpu(const struct reading *reading, GError **error)
{
    int64_t millicores;

    return fl_parse_cpu(reading->text, &millicores, error) &&
           store_in_range(reading, (double)millicores, NULL, error);
}

static bool read_duration(const struct reading *reading, GError **error)
{
    double seconds;

    return fl_parse_duration(reading->text, &seconds, error) &&
           store_in_range(reading, seconds, "seconds", error);
}

static bool store_text(const struct reading *reading, const char *text)
{
    fl_json_become_string(reading->value, text);
    return true;
}

static bool read_string(const struct reading *reading, GError **error)
{
    return cJSON_IsString(reading->value) || fl_fail(error, "put the text in double quotes");
}

static bool read_name(const struct reading *reading, GError **error)
{
    if (!fl_is_name(reading->text))
        return fl_fail(error, "\"%.80s\" cannot be a name; " FL_NAME_RULE, reading->text);
    return store_text(reading, reading->text);
}

static bool read_choice(const struct reading *reading, GError **error)
{
    g_autofree char *typed = g_strstrip(g_strdup(reading->text));
    g_autoptr(GPtrArray) choices = g_ptr_array_new();

    for (const char *const *choice = reading->field->choices; *choice; choice++) {
        if (g_ascii_strcasecmp(*choice, typed) == 0)
            return store_text(reading, *choice);
        g_ptr_array_add(choices, (char *)*choice);
    }
    g_autofree char *suggestion = fl_suggest(typed, choices);
    return fl_fail(error, "unknown value \"%s\"; %s", typed, suggestion);
}

static bool read_path(const struct reading *reading, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(reading->text, reading->base_folder);

    return reading->text[0] ? store_text(reading, path)
                            : fl_fail(error, "the path is empty; give one, or remove the key");
}

static bool read_image(const struct reading *reading, GError **error)
{
    g_autofree char *reference = fl_reference_normalize(reading->text, reading->base_folder, error);

    return reference && store_text(reading, reference);
}

static bool read_mount_point(const struct reading *reading, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(reading->text, "/");

    if (reading->text[0] != '/' || fl_matches("/\\.\\.(/|$)", reading->text))
        return fl_fail(error, "this is a path in the container; start it with \"/\", and leave out "
                              "any \"..\"");
    return path[strspn(path, "/")]
               ? store_text(reading, path + strspn(path, "/") - 1)
               : fl_fail(error, "no mount replaces the root folder; use container.rootfs");
}

static bool read_strings(const struct reading *reading, GError **error)
{
    int index = 0;

    if (!cJSON_IsArray(reading->value))
        return fl_fail(error, "write a list of strings, such as [\"first\", \"second\"]");
    FL_JSON_EACH (item, reading->value) {
        index++;
        if (!cJSON_IsString(item))
            return fl_fail(error, "item %d is not a string; put it in double quotes", index);
    }
    return index > 0 || !reading->field->is_required ||
           fl_fail(error, "the list is empty; add at least one item");
}

static bool read_paths(const struct reading *reading, GError **error)
{
    if (!read_strings(reading, error))
        return false;
    FL_JSON_EACH (item, reading->value)
        if (!read_path(
                &(struct reading){reading->field, item, item->valuestring, reading->base_folder},
                error))
            return false;
    return true;
}

static bool read_jvm_args(const struct reading *reading, GError **error)
{
    if (!read_strings(reading, error))
        return false;
    FL_JSON_EACH (item, reading->value) {
        const char *option = item->valuestring;
        if (option[0] != '-')
            return fl_fail(error,
                           "\"%s\" is not a JVM option; start it with \"-\", or join it to the one "
                           "before with \"=\"",
                           option);
        if (strstr(option, " -X") || strstr(option, " -D"))
            return fl_fail(error, "\"%s\" holds several options; make each an item of its own",
                           option);
    }
    return true;
}

static bool read_cpuset(const struct reading *reading, GError **error)
{
    cpu_set_t set;

    if (cJSON_IsNumber(reading->value))
        return fl_fail(error,
                       "%s could be a count or one CPU's number; write a list in quotes, such as "
                       "\"%s\" for that one CPU or \"0-1\" for the first two",
                       reading->text, reading->text);
    if (!fl_cpulist_parse(reading->text, &set, error))
        return false;
    g_autofree char *list = fl_cpulist_format(&set);
    return store_text(reading, list);
}

static bool read_user(const struct reading *reading, GError **error)
{
    if (!fl_matches("^[^:\\s-][^:\\s]*(:[^:\\s]+)?$", reading->text))
        return fl_fail(error, "\"%s\" is not a user; write \"name\", \"uid\" or \"uid:gid\"",
                       reading->text);
    return store_text(reading, reading->text);
}

static bool read_texts_by_name(const struct reading *reading,
                               bool (*check)(const char *name, const char *value, GError **error),
                               GError **error)
{
    if (!cJSON_IsObject(reading->value))
        return fl_fail(error, "write an object, such as {\"NAME\": \"value\"}");
    FL_JSON_EACH (member, reading->value) {
        if (cJSON_IsArray(member) || cJSON_IsObject(member))
            return fl_fail(error, "the value of %s is not text; put it in double quotes",
                           member->string);
        g_autofree char *text = fl_json_to_text(member);
        if (!check(member->string, text, error))
            return false;
        if (!cJSON_IsNull(member))
            fl_json_become_string(member, text);
    }
    return true;
}

static bool check_variable(const char *name, G_GNUC_UNUSED const char *value, GError **error)
{
    return (name[0] && !strchr(name, '=')) ||
           fl_fail(error, "\"%s\" cannot name a variable; give a name without \"=\"", name);
}

static bool read_env(const struct reading *reading, GError **error)
{
    return read_texts_by_name(reading, check_variable, error);
}

static bool read_headers(const struct reading *reading, GError **error)
{
    return read_texts_by_name(reading, fl_header_check, error);
}

static bool check_file(const char *path, G_GNUC_UNUSED const char *cure, GError **error)
{
    return path[0] == '/' ||
           fl_fail(error, "\"%.80s\" is no whole path; start it with \"/\"", path);
}

static bool read_cures(const struct reading *reading, GError **error)
{
    return read_texts_by_name(reading, check_file, error);
}

static bool read_port(const struct reading *reading, GError **error)
{
    return fl_port_check(reading->text, error) && store_text(reading, reading->text);
}

static bool read_url(const struct reading *reading, GError **error)
{
    g_autofree char *url = fl_url_complete(reading->text, error);

    return url && store_text(reading, url);
}

static bool read_signal(const struct reading *reading, GError **error)
{
    int number = fl_signal_named(reading->text);

    if (number)
        return store_in_range(reading, number, NULL, error);
    return fl_fail(error, "\"%.80s\" is not a signal; write one such as \"TERM\" or \"INT\"",
                   reading->text);
}

static bool read_errno(const struct reading *reading, GError **error)
{
    int number;

    return fl_errno_parse(reading->text, &number, error) &&
           store_in_range(reading, number, NULL, error);
}

static bool parse_proportion(const char *text, double *ret_value)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));

    return (fl_parse_percentage(trimmed, ret_value) || fl_parse_decimal(trimmed, ret_value)) &&
           *ret_value >= 0;
}

static bool read_probability(const struct reading *reading, GError **error)
{
    double number;

    if (!parse_proportion(reading->text, &number) || number > 1)
        return fl_fail(error, "\"%.80s\" is not a probability; write one such as 0.25 or \"25%%\"",
                       reading->text);
    if (number == 0)
        return fl_fail(error, "at 0 the rule could never fire; raise it, or make the rule null");
    return store_in_range(reading, number, NULL, error);
}

/* Read as 500%, a slip of 5 for "5%" would let any slowdown pass. */
static bool read_proportion(const struct reading *reading, GError **error)
{
    double number;

    if (!parse_proportion(reading->text, &number))
        return fl_fail(error, "\"%.80s\" is not a proportion; write one such as 0.1 or \"10%%\"",
                       reading->text);
    if (number >= 1 && !strchr(reading->text, '%'))
        return fl_fail(error, "%g is unclear; write \"%g%%\" or \"%g%%\", whichever you mean",
                       number, number, number * 100);
    return store_in_range(reading, number, NULL, error);
}

static bool read_pointer(const struct reading *reading, GError **error)
{
    return (cJSON_IsString(reading->value) &&
            fl_matches("\\A(/([^/~]|~[01])*+)++\\z", reading->text)) ||
           fl_fail(error, "this is not a JSON pointer; write one such as \"/latency/p99\", with "
                          "~1 for a \"/\" in a key and ~0 for a \"~\"");
}

static bool read_jdk(const struct reading *reading, GError **error)
{
    if (fl_jdk_is_version(reading->text))
        return store_text(reading, reading->text);
    if (reading->text[0] && strchr("<>=", reading->text[0]))
        return fl_fail(error, "\"%s\" is a range; move it to requires.jdk, or give one version",
                       reading->text);
    return read_path(reading, error);
}

/* One value, or a list of them, as one text. */
static char *take_joined(const struct reading *reading, const char *joint)
{
    GString *joined = g_string_new(reading->text);

    FL_JSON_EACH (item, cJSON_IsArray(reading->value) ? reading->value : NULL) {
        g_autofree char *text = fl_json_to_text(item);
        g_string_append_printf(joined, "%s%s", joined->len ? joint : "", text);
    }
    g_clear_pointer(&reading->value->child, cJSON_Delete);
    return g_string_free(joined, false);
}

static bool read_jdk_range(const struct reading *reading, GError **error)
{
    g_autofree char *range = take_joined(reading, " || ");

    return fl_jdk_range_check(range, error) && store_text(reading, range);
}

static bool read_statuses(const struct reading *reading, GError **error)
{
    g_autofree char *list = take_joined(reading, ",");
    struct fl_statuses statuses;

    return fl_statuses_parse(list, &statuses, error) && store_text(reading, list);
}

static bool read_cgroup(const struct reading *reading, GError **error)
{
    const char *digit = reading->text + (g_ascii_tolower(reading->text[0]) == 'v');

    if (!fl_streq(digit, "1") && !fl_streq(digit, "2"))
        return fl_fail(error, "\"%s\" is not a cgroup version; write \"v1\" or \"v2\"",
                       reading->text);
    return store_in_range(reading, digit[0] - '0', NULL, error);
}

/* A bound is read with its expectation, and a sweep before all the settings that it changes. */
static bool read_elsewhere(G_GNUC_UNUSED const struct reading *reading,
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
    bool (*read)(const struct reading *reading, GError **error);
    bool is_scalar; /* A string or a number. */
    const char *schema;
} types[] = {
    [FL_FIELD_BOOL] = {"bool", read_bool, false, "{\"type\":[\"boolean\"]}"},
    [FL_FIELD_COUNT] = {"count", read_number, true, "{\"type\":[\"integer\"]}"},
    [FL_FIELD_NUMBER] = {"number", read_number, true, "{\"type\":[\"number\"]}"},
    [FL_FIELD_BYTES] = {"bytes", read_bytes, true, SCALAR_SCHEMA},
    [FL_FIELD_DURATION] = {"duration", read_duration, true, SCALAR_SCHEMA},
    [FL_FIELD_STRING] = {"string", read_string, false, STRING_SCHEMA},
    [FL_FIELD_CHOICE] = {"choice", read_choice, true, STRING_SCHEMA},
    [FL_FIELD_PATH] = {"path", read_path, true, STRING_SCHEMA},
    [FL_FIELD_STRINGS] = {"strings", read_strings, false, STRINGS_SCHEMA},
    [FL_FIELD_STATUSES] = {"statuses", read_statuses, false, SCALARS_SCHEMA},
    [FL_FIELD_CPU] = {"cpu", read_cpu, true, SCALAR_SCHEMA},
    [FL_FIELD_CPUSET] = {"cpuset", read_cpuset, true, STRING_SCHEMA},
    [FL_FIELD_NAME] = {"name", read_name, true,
                       "{\"type\":[\"string\"],\"pattern\":\"" FL_NAME_PATTERN "\"}"},
    [FL_FIELD_USER] = {"user", read_user, true, SCALAR_SCHEMA},
    [FL_FIELD_ENV] = {"variables", read_env, false, TEXTS_SCHEMA},
    [FL_FIELD_JDK] = {"jdk", read_jdk, true, SCALAR_SCHEMA},
    [FL_FIELD_JDK_RANGE] = {"jdk range", read_jdk_range, false, SCALARS_SCHEMA},
    [FL_FIELD_JVM_ARGS] = {"options", read_jvm_args, false, STRINGS_SCHEMA},
    [FL_FIELD_CGROUP] = {"v1 or v2", read_cgroup, true, SCALAR_SCHEMA},
    [FL_FIELD_BOUND] = {"bound", read_elsewhere, true, SCALAR_SCHEMA},
    [FL_FIELD_BANDWIDTH] = {"bytes a second", read_bandwidth, true, SCALAR_SCHEMA},
    [FL_FIELD_TOOL_SIZE] = {"size", read_tool_size, true, SCALAR_SCHEMA},
    [FL_FIELD_SWITCH] = {"0 or 1", read_switch, false,
                         "{\"type\":[\"boolean\",\"integer\",\"string\"]}"},
    [FL_FIELD_PATHS] = {"paths", read_paths, false, STRINGS_SCHEMA},
    [FL_FIELD_PORT] = {"port", read_port, true, SCALAR_SCHEMA},
    [FL_FIELD_URL] = {"url", read_url, true, STRING_SCHEMA},
    [FL_FIELD_HEADERS] = {"headers", read_headers, false, TEXTS_SCHEMA},
    [FL_FIELD_SIGNAL] = {"signal", read_signal, true, SCALAR_SCHEMA},
    [FL_FIELD_POINTER] = {"JSON pointer", read_pointer, false, STRING_SCHEMA},
    [FL_FIELD_ERRNO] = {"errno", read_errno, true, SCALAR_SCHEMA},
    [FL_FIELD_PROBABILITY] = {"probability", read_probability, true, SCALAR_SCHEMA},
    [FL_FIELD_PROPORTION] = {"proportion", read_proportion, true, SCALAR_SCHEMA},
    [FL_FIELD_SWEEP] = {"lists by path", read_elsewhere, false,
                        "{\"type\":[\"object\"],\"additionalProperties\":"
                        "{\"type\":[\"array\",\"null\"],\"minItems\":1}}"},
    [FL_FIELD_IMAGE] = {"image", read_image, true, STRING_SCHEMA},
    [FL_FIELD_MOUNT_POINT] = {"absolute path", read_mount_point, true, STRING_SCHEMA},
    [FL_FIELD_CURES] = {"commands by path", read_cures, false, TEXTS_SCHEMA},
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
    return types[field->type].read(&(struct reading){field, value, text, base_folder}, error);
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
