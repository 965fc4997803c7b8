#include "core/plan/targets.h"

#include "containers/tighten.h"
#include "core/plan/resources.h"
#include "core/scenario/staging.h"

void fl_targets_plan(struct fl_planned_arm *arm)
{
    const cJSON *target = fl_json_get(arm->arm->settings, "target");
    pid_t pid = (pid_t)fl_json_number(target, "pid", 0);

    arm->target = (struct fl_planned_target){
        .is_named = target != NULL,
        .is_tightened = fl_staging_tightens(arm->arm),
        .query = {fl_json_string(target, "cgroup"), fl_json_string(target, "unit"),
                  fl_json_string(target, "pod"), pid, pid ? fl_target_born(pid) : 0},
        .limits = fl_resources_read(target),
    };
    /* In a container of ours a limit alone is the request too, but a target keeps its own. */
    arm->target.limits.cpu_request_milli =
        fl_json_get(target, "cpu_request") ? MAX(arm->target.limits.cpu_request_milli, 1) : 0;
    arm->target.limits.weight_formula = arm->limits.weight_formula;
}

fl_target *fl_targets_find(const struct fl_planned_arm *arm, const fl_cgroup *ours, GError **error)
{
    g_autoptr(fl_target) target = fl_target_find(&arm->target.query, ours, error);

    if (target && fl_tighten_check(target->cgroup, &arm->target.limits, error))
        return g_steal_pointer(&target);
    g_prefix_error(error, "the target: ");
    return NULL;
}

bool fl_targets_check_guards(const fl_target *target, const GArray *guards, GError **error)
{
    static const struct {
        const char *series;
        enum fl_controller controller;
    } sources[] = {{FL_SERIES_TARGET_CPU, FL_CPUACCT},
                   {FL_SERIES_TARGET_MEMORY, FL_MEMORY},
                   {FL_SERIES_TARGET_THROTTLING, FL_CPU}};

    for (guint i = 0; i < guards->len; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(sources); j++)
            if (g_str_equal(g_array_index(guards, struct fl_guard, i).metric, sources[j].series) &&
                !target->cgroup->folders[sources[j].controller])
                return fl_unsupported(
                    error,
                    "the guard on %s needs a target with a %s cgroup to itself; "
                    "give it one, or remove the guard",
                    sources[j].series,
                    fl_controller_name(sources[j].controller, target->cgroup->version));
    return true;
}
