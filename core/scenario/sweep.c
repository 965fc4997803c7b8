#include "core/scenario/sweep.h"

#include "core/scenario/assign.h"
#include "lib/text.h"

enum {
    SETTINGS_MAX = 64
};

static bool is_assigned(const struct fl_load_options *options, const char *path)
{
    for (char *const *text = options->assignments; text && *text; text++) {
        g_autofree char *assigned = fl_assignment_path(*text);
        if (fl_streq(assigned, path))
            return true;
    }
    return options->jdk && fl_streq(path, "jdk");
}

static bool check_list(const fl_document *document, const char *path, const cJSON *list,
                       GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *top_key = g_strndup(path, strcspn(path, "."));

    if (g_strv_contains((const char *[]){"faultlab", "name", "sweep", NULL}, top_key))
        return fl_fail_at(document, list, error,
                          "\"%s\" cannot be swept; name a setting, such as container.cpu_limit",
                          top_key);
    if (!cJSON_IsArray(list) || !list->child)
        return fl_fail_at(document, list, error,
                          "write a list of values under a whole path, as in "
                          "\"container.cpu_limit\": [\"500m\", \"1\"]");
    FL_JSON_EACH (value, list)
        if (!g_hash_table_add(seen, fl_json_to_text(value)))
            return fl_fail_at(document, value, error, "the list has this value twice; keep one");
    return true;
}

static bool add_file_lists(fl_scenario *scenario, const struct fl_load_options *options,
                           cJSON *lists, GError **error)
{
    g_autoptr(cJSON) sweep = cJSON_DetachItemFromObjectCaseSensitive(scenario->shown, "sweep");

    if (sweep && !cJSON_IsObject(sweep) && !cJSON_IsNull(sweep))
        return fl_fail_at(scenario->document, sweep, error,
                          "write an object, such as {\"container.cpu_limit\": [\"500m\", \"1\"]}");
    if (cJSON_GetArraySize(sweep) > SETTINGS_MAX)
        return fl_fail_at(
            scenario->document, sweep, error,
            "it is over the limit of %d settings; put those with one value at the top level",
            SETTINGS_MAX);
    FL_JSON_EACH (list, sweep) {
        g_autofree char *path = fl_assignment_path(list->string);
        if (!cJSON_IsNull(list) && !is_assigned(options, path))
            fl_json_put(lists, path, fl_document_copy(scenario->document, list));
    }
    return true;
}

/* A JSON list, or else values between commas. */
static cJSON *parse_list(fl_document *document, const char *text, const char *origin,
                         GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    g_autoptr(cJSON) list =
        fl_document_parse_value(document, *text == '[' ? text : "[]", origin, error);

    for (char **item = items; list && *text != '[' && *item; item++) {
        cJSON *value = fl_document_parse_value(document, g_strstrip(*item), origin, error);
        if (!value)
            return NULL;
        cJSON_AddItemToArray(list, value);
        if (!**item) {
            (void)fl_fail_at(document, value, error, "a value is empty; remove the spare comma");
            return NULL;
        }
    }
    return g_steal_pointer(&list);
}

static bool add_option_lists(fl_scenario *scenario, const struct fl_load_options *options,
                             cJSON *lists, GError **error)
{
    g_autoptr(GHashTable) swept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (char *const *text = options->sweeps; text && *text; text++) {
        g_autofree char *path = fl_assignment_path(*text);
        g_autofree char *origin = g_strconcat("the values for ", path, NULL);
        const char *equals = strchr(*text, '=');
        if (!equals || !equals[1])
            return fl_fail(error,
                           "--sweep %s has no values; write it as in --sweep "
                           "container.cpu_limit=500m,1,2",
                           path);
        if (is_assigned(options, path) || !g_hash_table_add(swept, g_strdup(path)))
            return fl_fail(error, "the command line gives %s in two options; keep one", path);
        cJSON *list = parse_list(scenario->document, equals + 1, origin, error);
        if (!list)
            return false;
        fl_json_put(lists, path, list);
    }
    return true;
}

static bool count_points(fl_scenario *scenario, const cJSON *lists, GError **error)
{
    FL_JSON_EACH (list, lists) {
        if (!check_list(scenario->document, list->string, list, error))
            return false;
        scenario->point_count *= cJSON_GetArraySize(list);
        if (scenario->point_count > FL_SWEEP_POINTS_MAX)
            return fl_fail_at(scenario->document, list, error,
                              "this takes the sweep over the limit of %d combinations; list fewer "
                              "values, or use --find",
                              FL_SWEEP_POINTS_MAX);
        cJSON *texts = cJSON_AddArrayToObject(scenario->sweep, list->string);
        FL_JSON_EACH (value, list) {
            g_autofree char *text = fl_json_to_text(value);
            cJSON_AddItemToArray(texts, fl_json_new_text(text));
        }
    }
    return true;
}

const cJSON *fl_sweep_value_at(const cJSON *list, int point_index)
{
    for (const cJSON *later = list->next; later; later = later->next)
        point_index /= cJSON_GetArraySize(later);
    return cJSON_GetArrayItem(list, point_index % cJSON_GetArraySize(list));
}

bool fl_sweep_apply(fl_scenario *scenario, const struct fl_load_options *options, GError **error)
{
    g_autoptr(cJSON) lists = cJSON_CreateObject();

    if (!add_file_lists(scenario, options, lists, error) ||
        !add_option_lists(scenario, options, lists, error) || !count_points(scenario, lists, error))
        return false;

    FL_JSON_EACH (list, lists) {
        const cJSON *texts = fl_json_get(scenario->sweep, list->string);
        g_autofree char *origin = g_strconcat("the sweep of ", list->string, NULL);
        fl_json_put_copy(scenario->point, list->string,
                         fl_sweep_value_at(texts, options->point_index));
        if (!fl_assign_value(scenario, origin, list->string,
                             fl_sweep_value_at(list, options->point_index), error))
            return false;
    }
    return true;
}

bool fl_sweep_load(const char *path, const GString *text, const struct fl_load_options *options,
                   GPtrArray *scenarios, GError **error)
{
    struct fl_load_options each = *options;

    for (int count = 1; each.point_index < count; each.point_index++) {
        fl_scenario *scenario = fl_scenario_load_text(path, text, &each, error);
        if (!scenario)
            return false;
        g_ptr_array_add(scenarios, scenario);
        count = scenario->point_count;
    }
    return true;
}
