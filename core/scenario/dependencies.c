#include "core/scenario/dependencies.h"

#include "core/host/describe.h"
#include "core/scenario/interior.h"
#include "lib/http_syntax.h"
#include "lib/text.h"

enum {
    DEPENDENCIES_MAX = 16,
    NAME_LENGTH_MAX = 48, /* It starts its metrics' names. */
};

static const struct fl_metric metrics_of_each[] = {
    {"cpu_time", "seconds", NULL, "CPU time that it used while the plugin ran the trial."},
    {"throttled_time", "seconds", NULL, "Time that it spent waiting for CPU quota meanwhile."},
    {"fault_time", "seconds", NULL, "How long its fault held; 0 in an arm that gives it none."},
};

struct check {
    const fl_scenario *scenario;
    const fl_arm *arm;
    GError **error;
    const cJSON *kept; /* The dependency whose settings are being looked at, if it is kept. */
};

#define refuse(check, node, ...)                                                                   \
    fl_fail_at((check)->scenario->document, node, (check)->error, __VA_ARGS__)

static bool check_name(const struct check *check, const cJSON *dependency)
{
    const char *name = dependency->string;

    if (!fl_is_name(name) || !g_ascii_isalpha(name[0]) || strlen(name) > NAME_LENGTH_MAX)
        return refuse(check, dependency,
                      "\"%.80s\" cannot name a dependency; start with a letter, and use up to %d "
                      "letters, digits, \"_\" or \"-\"",
                      name, NAME_LENGTH_MAX);
    return !fl_json_get(fl_json_get(check->arm->settings, "neighbors"), name) ||
           refuse(check, dependency, "a neighbor has this name too; rename one");
}

static const cJSON *first_limit(const cJSON *fault)
{
    FL_JSON_EACH (member, fault)
        if (g_str_has_prefix(member->string, "cpu_") || g_str_has_suffix(member->string, "_limit"))
            return member;
    return NULL;
}

static bool check_fault(const struct check *check, const cJSON *fault)
{
    const char *action = fl_json_string(fault, "action");
    const cJSON *limit = first_limit(fault);
    const cJSON *cpu_limit = fl_json_get(fault, "cpu_limit");

    if (fault && !action)
        return refuse(check, fault,
                      "in arm \"%s\" this fault does nothing; add \"action\": \"pause\", \"kill\" "
                      "or \"limit\"",
                      check->arm->name);
    if (fl_streq(action, "limit") && !limit)
        return refuse(check, fault,
                      "in arm \"%s\" this fault limits nothing; add one such as \"cpu_limit\": "
                      "\"50m\"",
                      check->arm->name);
    if (limit && !fl_streq(action, "limit"))
        return refuse(check, limit,
                      "in arm \"%s\" the action is \"%s\", which takes no limit; set this to null",
                      check->arm->name, action);
    return !cpu_limit || cpu_limit->valuedouble > 0 ||
           refuse(check, cpu_limit, "a limit of 0 would allow nothing; use the action \"pause\"");
}

static bool is_same_but_for_fault(const cJSON *left, const cJSON *right)
{
    g_autoptr(cJSON) one = cJSON_Duplicate(left, true);
    g_autoptr(cJSON) other = cJSON_Duplicate(right, true);

    cJSON_DeleteItemFromObjectCaseSensitive(one, "fault");
    cJSON_DeleteItemFromObjectCaseSensitive(other, "fault");
    return cJSON_Compare(one, other, true);
}

static bool is_kept(const cJSON *dependency)
{
    return fl_streq(fl_json_string(dependency, "lifetime"), "scenario");
}

static bool check_sharing(const struct check *check, const cJSON *dependency)
{
    for (guint i = 0; is_kept(dependency) && i < check->scenario->arms->len; i++) {
        const fl_arm *other = check->scenario->arms->pdata[i];
        const cJSON *theirs =
            fl_json_get(fl_json_get(other->settings, "dependencies"), dependency->string);
        if (is_kept(theirs) && !is_same_but_for_fault(dependency, theirs))
            return refuse(check, fl_json_get(dependency, "lifetime"),
                          "arms \"%s\" and \"%s\" share one %s, so they can differ only in its "
                          "\"fault\"; make this \"trial\"",
                          other->name, check->arm->name, dependency->string);
    }
    return true;
}

static bool check_dependency(const struct check *check, const cJSON *dependency)
{
    const cJSON *shown =
        fl_json_get(fl_json_get(check->arm->shown, "dependencies"), dependency->string);
    const cJSON *url = fl_json_follow(dependency, "ready.url");
    struct fl_interior_keys keys = {
        .container = fl_json_get(dependency, "container"),
        .shown_container = fl_json_get(shown, "container"),
        .image = fl_json_get(dependency, "image"),
        .argv = fl_json_get(dependency, "argv"),
    };

    if (!keys.image && !fl_json_first(keys.argv))
        return refuse(check, dependency,
                      "in arm \"%s\" this dependency starts nothing; add \"argv\" or \"image\"",
                      check->arm->name);
    if (url && !fl_url_check_loopback(url->valuestring, check->error)) {
        fl_document_blame(check->scenario->document, url, check->error);
        return false;
    }
    return check_name(check, dependency) &&
           fl_interior_check_keys(check->scenario, check->arm, &keys, check->error) &&
           check_fault(check, fl_json_get(dependency, "fault")) && check_sharing(check, dependency);
}

static bool check_reference(const struct check *check, const cJSON *node, const char *name)
{
    const cJSON *dependencies = fl_json_get(check->arm->settings, "dependencies");

    if (fl_json_get(dependencies, name))
        return !check->kept || is_kept(fl_json_get(dependencies, name)) ||
               refuse(check, node,
                      "%s lives for the scenario, while %s gets a new port in each trial; give "
                      "both the same lifetime",
                      check->kept->string, name);
    g_autoptr(GPtrArray) names = fl_json_keys(dependencies);
    g_autofree char *suggestion =
        names->len ? fl_suggest(name, names) : g_strdup("add it under \"dependencies\"");
    return refuse(check, node, "arm \"%s\" has no dependency \"%.80s\"; %s", check->arm->name, name,
                  suggestion);
}

/* Spring's ${PORT:8080} names no dependency, and stays as it is. */
static bool check_ports_in(cJSON *string, void *check)
{
    g_auto(GStrv) parts =
        g_regex_split(fl_pattern("\\$\\{PORT:([A-Za-z][\\w-]*+)\\}"), string->valuestring, 0);

    for (guint i = 1; i < g_strv_length(parts); i += 2)
        if (!check_reference(check, string, parts[i]))
            return false;
    return true;
}

static bool has_any(const fl_scenario *scenario)
{
    FL_JSON_EACH (arm, fl_json_get(scenario->root, "arms"))
        if (fl_json_get(arm, "dependencies"))
            return true;
    return fl_json_get(scenario->root, "dependencies");
}

static bool check_hook(const struct check *check, const char *key)
{
    g_autoptr(GPtrArray) commands = fl_hook_commands(fl_json_get(check->arm->settings, key));

    for (guint i = 0; i < commands->len; i++) {
        const cJSON *place = fl_json_get(commands->pdata[i], "in");
        if (cJSON_IsString(place) && !check_reference(check, place, place->valuestring))
            return false;
    }
    return true;
}

bool fl_dependencies_check(const fl_scenario *scenario, const fl_arm *arm, GError **error)
{
    const cJSON *dependencies = fl_json_get(arm->settings, "dependencies");
    struct check check = {scenario, arm, error, NULL};

    if (cJSON_GetArraySize(dependencies) > DEPENDENCIES_MAX)
        return refuse(&check, dependencies,
                      "arm \"%s\" is over the limit of %d dependencies; "
                      "start fewer",
                      arm->name, DEPENDENCIES_MAX);
    FL_JSON_EACH (dependency, dependencies)
        if (!check_dependency(&check, dependency) ||
            (is_kept(dependency) &&
             !fl_json_visit_strings(dependency, check_ports_in,
                                    &(struct check){scenario, arm, error, dependency})))
            return false;
    return check_hook(&check, FL_HOOK_BEFORE) && check_hook(&check, FL_HOOK_AFTER) &&
           (!has_any(scenario) || fl_json_visit_strings(arm->settings, check_ports_in, &check));
}

static void describe(const char *owner, cJSON *metrics)
{
    for (size_t i = 0; i < G_N_ELEMENTS(metrics_of_each); i++) {
        g_autofree char *name = g_strconcat(owner, ".", metrics_of_each[i].name, NULL);
        fl_json_put(metrics, name, fl_describe_metric(&metrics_of_each[i], "dependency"));
    }
}

void fl_dependencies_describe_metrics(const fl_arm *arm, cJSON *metrics)
{
    FL_JSON_EACH (dependency, fl_json_get(arm->settings, "dependencies"))
        describe(dependency->string, metrics);
}

cJSON *fl_dependencies_metrics(void)
{
    cJSON *metrics = cJSON_CreateObject();

    describe("NAME", metrics);
    return metrics;
}

GPtrArray *fl_hook_commands(const cJSON *hook)
{
    GPtrArray *commands = g_ptr_array_new();

    if (cJSON_IsObject(hook) || cJSON_IsString(fl_json_first(hook)))
        g_ptr_array_add(commands, (cJSON *)hook);
    else
        FL_JSON_EACH (command, hook)
            g_ptr_array_add(commands, command);
    return commands;
}
