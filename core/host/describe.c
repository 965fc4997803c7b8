#include "core/host/describe.h"

#include "core/host/config.h"
#include "core/host/loader.h"
#include "lib/process.h"
#include "lib/text.h"

static const double LOAD_TIMEOUT_SECONDS = 10;

static const struct {
    const char *name;
    size_t size;
} option_types[] = {
    [FL_OPTION_BOOL] = {"bool", sizeof(bool)},
    [FL_OPTION_COUNT] = {"count", sizeof(int64_t)},
    [FL_OPTION_NUMBER] = {"number", sizeof(double)},
    [FL_OPTION_BYTES] = {"bytes", sizeof(int64_t)},
    [FL_OPTION_DURATION] = {"duration", sizeof(double)},
    [FL_OPTION_STRING] = {"string", sizeof(char *)},
    [FL_OPTION_CHOICE] = {"choice", sizeof(char *)},
    [FL_OPTION_PATH] = {"path", sizeof(char *)},
    [FL_OPTION_STRINGS] = {"strings", sizeof(char **)},
    [FL_OPTION_STATUSES] = {"statuses", sizeof(char *)},
    [FL_OPTION_PATHS] = {"paths", sizeof(char **)},
    [FL_OPTION_PORT] = {"port", sizeof(char *)},
    [FL_OPTION_URL] = {"url", sizeof(char *)},
    [FL_OPTION_HEADERS] = {"headers", sizeof(char **)},
    [FL_OPTION_SIGNAL] = {"signal", sizeof(int64_t)},
    [FL_OPTION_LIST] = {"list of objects", sizeof(void **)},
};

static const char *const need_kinds[] = {
    [FL_NEED_JDK] = "jdk",
    [FL_NEED_FILE] = "file",
    [FL_NEED_PROGRAM] = "program",
};

struct request {
    const char *path;
    const char *name;
};

static void put_if_given(cJSON *object, const char *key, const char *text)
{
    if (text)
        fl_json_put_text(object, key, text);
}

cJSON *fl_describe_metric(const struct fl_metric *metric, const char *from)
{
    cJSON *json = cJSON_CreateObject();

    put_if_given(json, "unit", metric->unit);
    put_if_given(json, "better", metric->better);
    put_if_given(json, "help", metric->help);
    fl_json_put_text(json, "from", from);
    return json;
}

static bool is_option_name(const char *name)
{
    g_auto(GStrv) keys = g_strsplit(name, ".", -1);

    for (char **key = keys; *key; key++)
        if (!fl_is_name(*key))
            return false;
    return keys[0] != NULL;
}

static bool add_option(cJSON *options, const struct fl_plugin *plugin,
                       const struct fl_option *option, GError **error)
{
    const struct fl_option *list = fl_config_list_of(plugin->options, option);
    size_t config_size = list ? list->item_size : plugin->config_size;

    if (!is_option_name(option->name) || option->type < FL_OPTION_BOOL ||
        option->type >= G_N_ELEMENTS(option_types) ||
        option->offset + option_types[option->type].size > config_size ||
        (option->type == FL_OPTION_CHOICE && !option->choices))
        return fl_fail(error,
                       "its option \"%s\" is malformed; check its name, type, choices and "
                       "offset, and config_size",
                       option->name);

    cJSON *json = fl_json_put(options, option->name, cJSON_CreateObject());
    fl_json_put_text(json, "type", option_types[option->type].name);
    fl_json_put_flag(json, "required", option->flags & FL_OPTION_REQUIRED);
    fl_json_put_flag(json, "phase", option->flags & FL_OPTION_PHASE);
    if (option->flags & FL_OPTION_WORKLOAD)
        fl_json_put_flag(json, "workload", true);
    put_if_given(json, "default", option->fallback);
    put_if_given(json, "help", option->help);
    put_if_given(json, "needs", option->needs);
    put_if_given(json, "excludes", option->excludes);
    if (option->max > option->min) {
        fl_json_put_number(json, "min", option->min);
        fl_json_put_number(json, "max", option->max);
    }
    if (option->choices)
        fl_json_put(json, "choices", fl_json_from_strv(option->choices));
    return true;
}

static bool add_need(cJSON *needs, const struct fl_need *need, GError **error)
{
    if (need->kind >= G_N_ELEMENTS(need_kinds) || (need->kind != FL_NEED_JDK && !need->name))
        return fl_fail(error, "one of its needs is malformed; check its kind and name");

    cJSON *json = fl_json_append_object(needs);
    fl_json_put_text(json, "kind", need_kinds[need->kind]);
    put_if_given(json, "name", need->name);
    put_if_given(json, "cure", need->cure);
    return true;
}

static bool add_tables(cJSON *json, const struct fl_plugin *plugin, GError **error)
{
    cJSON *options = cJSON_AddObjectToObject(json, "options");
    cJSON *metrics = cJSON_AddObjectToObject(json, "metrics");
    cJSON *needs = cJSON_AddArrayToObject(json, "needs");

    for (const struct fl_option *option = plugin->options; option->name; option++)
        if (!add_option(options, plugin, option, error))
            return false;
    for (const struct fl_metric *metric = plugin->metrics; metric->name; metric++) {
        if (!fl_is_metric_name(metric->name))
            return fl_fail(error, "\"%s\" cannot name a metric; " FL_METRIC_NAME_RULE,
                           metric->name);
        fl_json_put(metrics, metric->name, fl_describe_metric(metric, "plugin"));
    }
    for (const struct fl_need *need = plugin->needs; need->kind; need++)
        if (!add_need(needs, need, error))
            return false;
    return true;
}

static bool describe(const struct request *request, cJSON *json, GError **error)
{
    static struct fl_loaded_plugin loaded;
    const struct fl_plugin *plugin = &loaded.plugin;

    if (!fl_loader_open(request->path, &loaded, error))
        return false;
    if (!fl_streq(plugin->name, request->name))
        return fl_fail(error, "it calls itself \"%s\"; give the file and the plugin the same name",
                       plugin->name ? plugin->name : "");
    if (!plugin->run)
        return fl_fail(error, "it has no run function; add one");
    fl_json_put_text(json, "name", plugin->name);
    fl_json_put_text(json, "summary", plugin->summary ? plugin->summary : "");
    fl_json_put_flag(json, "open_metrics", plugin->flags & FL_PLUGIN_OPEN_METRICS);
    fl_json_put_flag(json, "no_jvm", plugin->flags & FL_PLUGIN_NO_JVM);
    fl_json_put_flag(json, "prepares", plugin->prepare != NULL);
    return add_tables(json, plugin, error);
}

static int answer_with_description(const void *request)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    g_autoptr(GError) error = NULL;

    if (!describe(request, json, &error))
        return fl_process_answer(error->message, EXIT_FAILURE);
    g_autofree char *text = cJSON_PrintUnformatted(json);
    return fl_process_answer(text, EXIT_SUCCESS);
}

cJSON *fl_describe_plugin(const char *path, const char *name, GError **error)
{
    g_autofree char *answer = fl_process_ask(answer_with_description, &(struct request){path, name},
                                             LOAD_TIMEOUT_SECONDS, error);
    cJSON *description = answer ? cJSON_Parse(answer) : NULL;

    if (answer && !description)
        (void)fl_fail(error, "it exited as it was loaded");
    return description;
}
