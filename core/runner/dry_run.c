#include "core/runner/dry_run.h"

#include "containers/throttle.h"
#include "containers/tighten.h"
#include "core/plan/targets.h"
#include "core/runner/record.h"

static void list_settings(cJSON *limits, const GArray *settings)
{
    for (guint i = 0; settings && i < settings->len; i++) {
        const struct fl_setting *setting = &g_array_index(settings, struct fl_setting, i);
        fl_json_put_text(limits, setting->file, setting->value);
    }
}

static void add_planned_target(cJSON *arm, const fl_plan *plan,
                               const struct fl_planned_arm *planned, const fl_machine *machine)
{
    g_autoptr(fl_target) found = planned->target.is_named && !planned->obstacle
                                     ? fl_targets_find(planned, machine->parent, NULL)
                                     : NULL;

    if (!found)
        return;
    g_autoptr(GArray) settings = fl_tighten_settings(found->cgroup, &planned->target.limits);
    list_settings(cJSON_AddObjectToObject(fl_record_target(arm, plan, found), "limits"), settings);
}

static void add_planned_limits(cJSON *entry, const fl_plan *plan, const fl_machine *machine)
{
    for (int i = 0; i < plan->arm_count; i++) {
        const struct fl_planned_arm *planned = &plan->arms[i];
        cJSON *arm = fl_json_get(fl_json_get(entry, "arms"), plan->arms[i].arm->name);
        cJSON *limits = cJSON_AddObjectToObject(arm, "limits");
        g_autoptr(GArray) caps =
            machine->parent ? fl_throttle_settings(&planned->disk, "DISK", machine->parent->version)
                            : NULL;
        list_settings(limits, caps);
        list_settings(limits, planned->arm->uses_running_service ? NULL : planned->settings);
        for (int j = 0; j < planned->neighbor_count; j++)
            list_settings(fl_record_neighbor_limits(arm, planned->neighbors[j].name),
                          planned->neighbors[j].settings);
        for (int j = 0; j < planned->dependency_count; j++)
            list_settings(fl_json_ensure_object(
                              fl_record_dependency(arm, planned->dependencies[j].name), "limits"),
                          planned->dependencies[j].settings);
        add_planned_target(arm, plan, planned, machine);
        fl_json_put_number(arm, "timeout", plan->arms[i].arm->timeout_seconds);
    }
}

enum fl_verdict fl_dry_run(cJSON *result, const GPtrArray *plans, const fl_machine *machine)
{
    enum fl_verdict verdict = FL_MET;
    guint index = 0;

    fl_json_put_text(result, "kind", "plan");
    fl_json_put_text(result, "verdict", NULL);
    FL_JSON_EACH (entry, fl_json_get(result, "scenarios")) {
        const fl_plan *plan = plans->pdata[index++];
        add_planned_limits(entry, plan, machine);
        if (fl_plan_has_images(plan))
            fl_record_note(entry, "A dry run fetches no image, so it cannot tell what one holds.");
        if (plan->scenario->intrusions->len)
            fl_record_note(entry,
                           "It touches what faultlab did not create, so it takes --allow-host.");
        fl_json_put_text(entry, "verdict", NULL);
        fl_json_put_text(entry, "reason", NULL);
        FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
            fl_json_put_text(expectation, "verdict", NULL);
        if (plan->obstacle)
            verdict = fl_verdict_worse(verdict, fl_record_failure(entry, plan, plan->obstacle));
    }
    return verdict;
}
