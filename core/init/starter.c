#include "core/init/starter.h"

#include "core/init/program.h"
#include "lib/http_syntax.h"
#include "lib/text.h"

static char *const busy_command[] = {"sh", "-c", "head -c 5M /dev/urandom | gzip >/dev/null", NULL};
static char *const server_command[] = {"python3", "-m",        "http.server", FL_PORT_VARIABLE,
                                       "--bind",  "127.0.0.1", NULL};

#define QUOTE(...) #__VA_ARGS__

/* clang-format off */
static const char experiment[] = QUOTE({
    "container": {"cpu_request": "100m", "memory_limit": "128Mi"},
    "arms": {
        "baseline": {},
        "fault": {"container": {"cpu_limit": "100m"}},
        "fixed": {"extends": "fault", "container": {"cpu_limit": "1"}}
    },
    "expect": [
        {"shows": "symptom", "metric": "wall_time", "arm": "fault", "versus": "baseline", "at_least": 2},
        {"shows": "cause", "metric": "throttled_periods", "arm": "fault", "at_least": 1},
        {"shows": "cure", "metric": "wall_time", "arm": "fixed", "versus": "fault", "at_most": 0.5}
    ]
});

/* By the name of an option's type. */
static const char stand_ins[] = QUOTE({
    "bool": false, "statuses": "2xx", "port": "${PORT}", "url": "/", "signal": "TERM",
    "headers": {}, "strings": ["REPLACE_ME"], "paths": ["REPLACE_ME"], "list of objects": [{}]
});
/* clang-format on */

fl_draft *fl_starter_example(void)
{
    fl_draft *draft =
        fl_draft_new("example", "A CPU limit slows a program down", FL_COMMAND_PLUGIN);
    g_autoptr(cJSON) parts = cJSON_Parse(experiment);

    fl_draft_put(draft, "params.argv", fl_json_from_strv((const char *const *)busy_command));
    FL_JSON_EACH (part, parts)
        fl_json_put_copy(draft->scenario, part->string, part);
    fl_draft_advise(draft, "This is an example. For your own program, use `faultlab init -- java "
                           "-jar app.jar` or `faultlab init --from deployment.yaml`.");
    return draft;
}

static cJSON *stand_in_for(const cJSON *option)
{
    const char *type = fl_json_string(option, "type");
    const cJSON *first_choice = fl_json_first(fl_json_get(option, "choices"));
    g_autoptr(cJSON) by_type = cJSON_Parse(stand_ins);
    const cJSON *sample = first_choice ? first_choice : fl_json_get(by_type, type);

    if (sample)
        return cJSON_Duplicate(sample, true);
    if (g_strv_contains(FL_WORDS("count", "number", "bytes", "duration"), type))
        return cJSON_CreateNumber(
            CLAMP(1, fl_json_number(option, "min", 1), fl_json_number(option, "max", 1)));
    return cJSON_CreateString(FL_BLANK);
}

/* A default is spelled as for --set. */
static cJSON *default_of(const cJSON *option)
{
    const char *text = fl_json_string(option, "default");
    bool is_text = fl_streq(fl_json_string(option, "type"), "string");
    cJSON *value = is_text ? NULL : cJSON_ParseWithOpts(text, NULL, true);

    return value ? value : cJSON_CreateString(text);
}

static void put_option(fl_draft *draft, const cJSON *options, const cJSON *option)
{
    g_autofree char *path = g_strconcat("params.", option->string, NULL);
    const char *dot = strrchr(option->string, '.');
    g_autofree char *parent = g_strndup(option->string, dot ? (size_t)(dot - option->string) : 0);
    bool is_required = fl_json_flag(option, "required");
    bool has_default = fl_json_string(option, "default");
    /* Once written, a default counts as given, and would call for its company. */
    bool keeps_company = fl_json_get(option, "needs") || fl_json_get(option, "excludes");

    if (!is_required && (!has_default || keeps_company))
        return;
    g_autoptr(cJSON) value = has_default ? default_of(option) : stand_in_for(option);
    if (fl_json_get(options, parent)) {
        g_autofree char *list = g_strconcat("params.", parent, NULL);
        FL_JSON_EACH (item, fl_json_follow(draft->scenario, list))
            if (!fl_json_get(item, dot + 1))
                fl_json_put_copy(item, dot + 1, value);
        return;
    }
    fl_draft_put(draft, path, g_steal_pointer(&value));
    if (!has_default)
        fl_draft_advise(draft, "%s is required, and has a stand-in. %s", path,
                        fl_json_string(option, "help") ? fl_json_string(option, "help") : "");
}

fl_draft *fl_starter_for_plugin(const cJSON *plugin)
{
    const char *name = fl_json_string(plugin, "name");
    const cJSON *options = fl_json_get(plugin, "options");
    bool is_service = fl_streq(name, FL_SERVICE_PLUGIN);
    fl_draft *draft;

    if (is_service || fl_streq(name, FL_COMMAND_PLUGIN)) {
        draft = fl_program_draft(name, is_service ? server_command : busy_command);
        fl_draft_advise(draft, "params.argv is an example. Give init your own command after --.");
    } else {
        draft = fl_draft_new(name, fl_json_string(plugin, "summary"), name);
        FL_JSON_EACH (option, options)
            put_option(draft, options, option);
    }
    fl_draft_advise(draft, "`faultlab describe %s` lists its options and metrics.", name);
    return draft;
}
