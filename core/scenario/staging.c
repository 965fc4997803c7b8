#include "core/scenario/staging.h"

#include "lib/http_syntax.h"
#include "lib/text.h"

static const char *const target_kinds[] = {"cgroup", "pid", "unit", "pod", NULL};
static const char *const target_limits[] = {"cpu_request", "cpu_limit", "memory_limit",
                                            "pids_limit", NULL};

void fl_staging_note_intrusion(fl_scenario *scenario, const cJSON *node, const char *what)
{
    g_autofree char *location = fl_document_locate(scenario->document, node);

    g_ptr_array_add(scenario->intrusions, g_strdup_printf("%s: this would %s", location, what));
}

static const cJSON *first_of(const cJSON *object, const char *const *keys)
{
    FL_JSON_EACH (member, object)
        if (g_strv_contains(keys, member->string))
            return member;
    return NULL;
}

bool fl_staging_tightens(const fl_arm *arm)
{
    return first_of(fl_json_get(arm->settings, "target"), target_limits);
}

static bool check_target(fl_scenario *scenario, const fl_arm *arm, GError **error)
{
    const cJSON *target = fl_json_get(arm->settings, "target");
    const cJSON *kind = first_of(target, target_kinds);
    const cJSON *cpu_limit = fl_json_get(target, "cpu_limit");

    if (!target)
        return true;
    if (!kind)
        return fl_fail_at(scenario->document, target, error,
                          "in arm \"%s\" the target names nothing; add a cgroup, pid, unit or pod",
                          arm->name);
    FL_JSON_EACH (member, target)
        if (member != kind && g_strv_contains(target_kinds, member->string))
            return fl_fail_at(scenario->document, member, error,
                              "in arm \"%s\" the target has a %s too; keep one, or set one to null",
                              arm->name, kind->string);
    if (cJSON_IsString(kind) && !kind->valuestring[0])
        return fl_fail_at(scenario->document, kind, error, "this is empty; name a %s",
                          kind->string);
    if (cpu_limit && cpu_limit->valuedouble == 0)
        return fl_fail_at(scenario->document, cpu_limit, error,
                          "a limit of 0 would allow nothing; write null to leave it as it is");
    if (fl_staging_tightens(arm))
        fl_staging_note_intrusion(scenario, first_of(target, target_limits),
                                  "tighten the target's limits");
    return true;
}

static bool lacks_port(cJSON *string, void *ret_found)
{
    if (strstr(string->valuestring, FL_PORT_VARIABLE))
        *(const cJSON **)ret_found = string;
    return !*(const cJSON **)ret_found;
}

/* Such an arm would pass for a fault, and be none. */
static bool check_nothing_is_idle(const fl_scenario *scenario, const fl_arm *arm, GError **error)
{
    /* These also serve a load tool, or the neighbors. */
    static const char *const shared[] = {"user", "workdir", "env", "weight_formula", NULL};
    const cJSON *jvm_args = fl_json_get(arm->settings, "jvm_args");
    const cJSON *idle = fl_json_first(jvm_args) ? jvm_args : NULL;

    FL_JSON_EACH (member, fl_json_get(arm->settings, "container"))
        if (!idle && !g_strv_contains(shared, member->string))
            idle = member;
    return !idle ||
           fl_fail_at(scenario->document, idle, error,
                      "arm \"%s\" starts no workload, so this would have no effect; remove "
                      "it. A running service's limits go under \"target\"",
                      arm->name);
}

static bool check_running_service(const fl_scenario *scenario, const fl_arm *arm, GError **error)
{
    const cJSON *with_port = NULL;

    fl_json_visit_strings(fl_json_get(arm->settings, "params"), lacks_port, (void *)&with_port);
    if (with_port)
        return fl_fail_at(scenario->document, with_port, error,
                          "arm \"%s\" starts no service, so it has no port of its own; write a "
                          "whole URL, such as \"http://10.0.0.7:8080/\"",
                          arm->name);
    return check_nothing_is_idle(scenario, arm, error);
}

bool fl_staging_check(fl_scenario *scenario, const fl_arm *arm, GError **error)
{
    return (!arm->uses_running_service || check_running_service(scenario, arm, error)) &&
           check_target(scenario, arm, error);
}
