#include "core/scenario/texts.h"

#include "core/images/reference.h"
#include "lib/cpulist.h"
#include "lib/http_syntax.h"
#include "lib/jvm/finder.h"
#include "lib/statuses.h"
#include "lib/text.h"

static bool store_text(const struct fl_reading *reading, const char *text)
{
    fl_json_become_string(reading->value, text);
    return true;
}

bool fl_value_read_string(const struct fl_reading *reading, GError **error)
{
    return cJSON_IsString(reading->value) || fl_fail(error, "put the text in double quotes");
}

bool fl_value_read_name(const struct fl_reading *reading, GError **error)
{
    if (!fl_is_name(reading->text))
        return fl_fail(error, "\"%.80s\" cannot be a name; " FL_NAME_RULE, reading->text);
    return store_text(reading, reading->text);
}

bool fl_value_read_choice(const struct fl_reading *reading, GError **error)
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

bool fl_value_read_path(const struct fl_reading *reading, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(reading->text, reading->base_folder);

    return reading->text[0] ? store_text(reading, path)
                            : fl_fail(error, "the path is empty; give one, or remove the key");
}

bool fl_value_read_image(const struct fl_reading *reading, GError **error)
{
    g_autofree char *reference = fl_reference_normalize(reading->text, reading->base_folder, error);

    return reference && store_text(reading, reference);
}

bool fl_value_read_mount_point(const struct fl_reading *reading, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(reading->text, "/");

    if (reading->text[0] != '/' || fl_matches("/\\.\\.(/|$)", reading->text))
        return fl_fail(error, "this is a path in the container; start it with \"/\", and leave out "
                              "any \"..\"");
    return path[strspn(path, "/")]
               ? store_text(reading, path + strspn(path, "/") - 1)
               : fl_fail(error, "no mount replaces the root folder; use container.rootfs");
}

bool fl_value_read_strings(const struct fl_reading *reading, GError **error)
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

bool fl_value_read_paths(const struct fl_reading *reading, GError **error)
{
    if (!fl_value_read_strings(reading, error))
        return false;
    FL_JSON_EACH (item, reading->value)
        if (!fl_value_read_path(
                &(struct fl_reading){reading->field, item, item->valuestring, reading->base_folder},
                error))
            return false;
    return true;
}

bool fl_value_read_jvm_args(const struct fl_reading *reading, GError **error)
{
    if (!fl_value_read_strings(reading, error))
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

bool fl_value_read_cpuset(const struct fl_reading *reading, GError **error)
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

bool fl_value_read_user(const struct fl_reading *reading, GError **error)
{
    if (!fl_matches("^[^:\\s-][^:\\s]*(:[^:\\s]+)?$", reading->text))
        return fl_fail(error, "\"%s\" is not a user; write \"name\", \"uid\" or \"uid:gid\"",
                       reading->text);
    return store_text(reading, reading->text);
}

static bool read_texts_by_name(const struct fl_reading *reading,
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

bool fl_value_read_env(const struct fl_reading *reading, GError **error)
{
    return read_texts_by_name(reading, check_variable, error);
}

bool fl_value_read_headers(const struct fl_reading *reading, GError **error)
{
    return read_texts_by_name(reading, fl_header_check, error);
}

static bool check_file(const char *path, G_GNUC_UNUSED const char *cure, GError **error)
{
    return path[0] == '/' ||
           fl_fail(error, "\"%.80s\" is no whole path; start it with \"/\"", path);
}

bool fl_value_read_cures(const struct fl_reading *reading, GError **error)
{
    return read_texts_by_name(reading, check_file, error);
}

bool fl_value_read_port(const struct fl_reading *reading, GError **error)
{
    return fl_port_check(reading->text, error) && store_text(reading, reading->text);
}

bool fl_value_read_url(const struct fl_reading *reading, GError **error)
{
    g_autofree char *url = fl_url_complete(reading->text, error);

    return url && store_text(reading, url);
}

bool fl_value_read_pointer(const struct fl_reading *reading, GError **error)
{
    return (cJSON_IsString(reading->value) &&
            fl_matches("\\A(/([^/~]|~[01])*+)++\\z", reading->text)) ||
           fl_fail(error, "this is not a JSON pointer; write one such as \"/latency/p99\", with "
                          "~1 for a \"/\" in a key and ~0 for a \"~\"");
}

bool fl_value_read_jdk(const struct fl_reading *reading, GError **error)
{
    if (fl_jdk_is_version(reading->text))
        return store_text(reading, reading->text);
    if (reading->text[0] && strchr("<>=", reading->text[0]))
        return fl_fail(error, "\"%s\" is a range; move it to requires.jdk, or give one version",
                       reading->text);
    return fl_value_read_path(reading, error);
}

/* One value, or a list of them, as one text. */
static char *take_joined(const struct fl_reading *reading, const char *joint)
{
    GString *joined = g_string_new(reading->text);

    FL_JSON_EACH (item, cJSON_IsArray(reading->value) ? reading->value : NULL) {
        g_autofree char *text = fl_json_to_text(item);
        g_string_append_printf(joined, "%s%s", joined->len ? joint : "", text);
    }
    g_clear_pointer(&reading->value->child, cJSON_Delete);
    return g_string_free(joined, false);
}

bool fl_value_read_jdk_range(const struct fl_reading *reading, GError **error)
{
    g_autofree char *range = take_joined(reading, " || ");

    return fl_jdk_range_check(range, error) && store_text(reading, range);
}

bool fl_value_read_statuses(const struct fl_reading *reading, GError **error)
{
    g_autofree char *list = take_joined(reading, ",");
    struct fl_statuses statuses;

    return fl_statuses_parse(list, &statuses, error) && store_text(reading, list);
}
