#include "core/runner/record.h"

#include "containers/injector.h"
#include "core/judge/judge.h"
#include "core/plan/targets.h"
#include "lib/secrets.h"
#include "lib/text.h"

void fl_record_start(cJSON *result)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");

    fl_json_put_text(result, "started", started);
}

cJSON *fl_record_result(const char *kind, const char *const *command)
{
    cJSON *result = cJSON_CreateObject();

    fl_json_put_number(result, "faultlab_result", FL_RESULT_FORMAT);
    fl_json_put_text(result, "kind", kind);
    fl_json_put_text(result, "verdict", fl_verdict_name(FL_ABORTED));
    fl_json_put_flag(result, "complete", false);
    fl_json_put_text(result, "version", FL_VERSION);
    fl_record_start(result);
    for (cJSON *words = cJSON_AddArrayToObject(result, "command"); *command; command++)
        cJSON_AddItemToArray(words, fl_json_new_text(*command));
    return result;
}

cJSON *fl_record_run(const fl_machine *machine, const char *const *command, guint32 seed)
{
    cJSON *result = fl_record_result("run", command);

    fl_json_put_number(result, "seed", seed);
    fl_json_put(result, "host", fl_machine_to_json(machine));
    cJSON_AddArrayToObject(result, "scenarios");
    return result;
}

void fl_record_note(cJSON *entry, const char *sentence)
{
    enum {
        NOTES_MAX = 100
    };
    cJSON *notes = fl_json_get(entry, "notes");
    g_autoptr(cJSON) note = fl_json_new_text(sentence);

    if (!fl_json_has_string(notes, note->valuestring) && cJSON_GetArraySize(notes) < NOTES_MAX)
        cJSON_AddItemToArray(notes, g_steal_pointer(&note));
}

void fl_record_simulated(cJSON *entry, const char *name, const char *explanation)
{
    cJSON *explanations = fl_json_get(entry, "simulations");

    if (fl_json_get(explanations, name))
        return;
    cJSON_AddItemToArray(fl_json_get(entry, "simulated"), cJSON_CreateString(name));
    fl_json_put_text(explanations, name, explanation);
}

cJSON *fl_record_dependency(cJSON *arm, const char *name)
{
    return fl_json_ensure_object(fl_json_ensure_object(arm, "dependencies"), name);
}

/* A digest is no secret, even if it came from a variable. */
static void put_image(cJSON *owner, const fl_plan *plan, const struct fl_interior *interior)
{
    cJSON *image = fl_interior_describe_image(interior);

    if (image)
        fl_secrets_mask_json(plan->scenario->secrets,
                             fl_json_get(fl_json_put(owner, "image", image), "reference"));
}

static void describe_dependencies(cJSON *entry, const fl_plan *plan,
                                  const struct fl_planned_arm *arm)
{
    cJSON *json = fl_json_get(fl_json_get(entry, "arms"), arm->arm->name);

    for (int i = 0; i < arm->dependency_count; i++) {
        const struct fl_planned_dependency *dependency = &arm->dependencies[i];
        put_image(fl_record_dependency(json, dependency->name), plan, &dependency->interior);
        if (dependency->fault.action && !arm->obstacle)
            fl_record_simulated(entry, "dependency_faults",
                                "A dependency is paused, killed or limited on purpose.");
    }
}

static void describe_arm(cJSON *entry, const fl_plan *plan, const struct fl_planned_arm *arm)
{
    cJSON *json = fl_json_ensure_object(fl_json_get(entry, "arms"), arm->arm->name);
    const GPtrArray *secrets = plan->scenario->secrets;

    if (arm->obstacle) {
        fl_json_put_text(json, "status", FL_NOT_RUN);
        fl_secrets_mask_json(secrets, fl_json_put_text(json, "reason", arm->obstacle->message));
    }
    fl_json_put_copy(json, "settings", arm->arm->shown);
    fl_secrets_mask_json(
        secrets,
        fl_json_put(json, "jdk", arm->jdk ? fl_jdk_to_json(arm->jdk) : cJSON_CreateNull()));
    put_image(json, plan, &arm->interior);
    fl_json_put(json, "trials", cJSON_CreateArray());
    describe_dependencies(entry, plan, arm);
    if (arm->node.fakes_affinity || arm->node.online_cpus)
        fl_record_simulated(entry, "node_cpus",
                            "The workload is told of more CPUs than it really runs on.");
    else if (arm->node.needs_cpuset)
        fl_record_simulated(entry, "node_cpus", "A cpuset stands in for a smaller node.");
    if (arm->completes_proc_cgroups)
        fl_record_simulated(entry, "proc_cgroups",
                            "This kernel leaves controllers out of /proc/cgroups, which can make a "
                            "JDK before 25 ignore every limit. The workload is shown them; "
                            "container.proc_cgroups=host turns that off.");
    if (arm->disk.size_bytes && !arm->obstacle)
        fl_record_simulated(entry, "disk",
                            "The scratch disk is a loop device in memory. Only its caps, which the "
                            "kernel's I/O throttling enforces, make it slow.");
    if (arm->neighbor_count && !arm->obstacle)
        fl_record_simulated(entry, "neighbors", "Their load is injected, with fio or stress-ng.");
    if (arm->target.is_tightened && !arm->obstacle)
        fl_record_simulated(entry, "target", "Its limits are lowered on purpose, for the window.");
}

static void declare_syscall_faults(cJSON *entry, const fl_plan *plan)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (int i = 0; i < plan->arm_count; i++) {
        const GArray *rules = plan->arms[i].obstacle ? NULL : plan->arms[i].syscall_rules;
        for (guint j = 0; rules && j < rules->len; j++) {
            const char *name = g_array_index(rules, struct fl_syscall_rule, j).name;
            if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                g_ptr_array_add(names, (char *)name);
        }
    }
    if (names->len == 0)
        return;
    g_autofree char *calls = fl_join_words(names, "and");
    g_autofree char *explanation = g_strdup_printf(
        "Faults are injected into %s through seccomp. Hit or not, each such call waits for "
        "faultlab's answer.",
        calls);
    fl_record_simulated(entry, "syscalls", explanation);
}

void fl_record_settled(cJSON *entry, const fl_plan *plan)
{
    if (fl_json_string(plan->scenario->root, "affects"))
        fl_json_put_flag(entry, "jdk_known_affected", !plan->has_unaffected_jdk);
    for (int i = 0; i < plan->arm_count; i++)
        describe_arm(entry, plan, &plan->arms[i]);
    declare_syscall_faults(entry, plan);
    for (guint i = 0; i < plan->notes->len; i++) {
        g_autofree char *note = fl_secrets_mask(plan->scenario->secrets, plan->notes->pdata[i]);
        fl_record_note(entry, note);
    }
}

cJSON *fl_record_entry(const fl_plan *plan)
{
    const fl_scenario *scenario = plan->scenario;
    cJSON *entry = cJSON_CreateObject();

    fl_json_put_text(entry, "name", scenario->name);
    fl_json_put_text(entry, "verdict", NULL);
    fl_json_put_text(entry, "reason", NULL);
    fl_json_put_copy(entry, "point", scenario->point);
    fl_json_put_number(entry, "rounds", 0);
    cJSON_AddArrayToObject(entry, "simulated");
    cJSON_AddObjectToObject(entry, "simulations");
    cJSON_AddArrayToObject(entry, "notes");
    fl_json_put_copy(entry, "scenario", scenario->shown);
    fl_json_put_copy(entry, "metrics", scenario->metrics);
    cJSON_AddObjectToObject(entry, "arms");
    fl_record_settled(entry, plan);
    fl_record_unjudged(entry, plan, FL_ABORTED, "the run ended before this scenario did");
    return entry;
}

cJSON *fl_record_target(cJSON *arm, const fl_plan *plan, const fl_target *found)
{
    g_autofree char *place = fl_target_describe(found);
    cJSON *target = fl_json_ensure_object(arm, "target");

    fl_secrets_mask_json(plan->scenario->secrets, fl_json_put_text(target, "found", place));
    return target;
}

cJSON *fl_record_neighbor_limits(cJSON *arm, const char *name)
{
    return fl_json_put(fl_json_ensure_object(arm, "neighbor_limits"), name, cJSON_CreateObject());
}

enum fl_verdict fl_record_unjudged(cJSON *entry, const fl_plan *plan, enum fl_verdict verdict,
                                   const char *reason)
{
    fl_json_put_text(entry, "verdict", fl_verdict_name(verdict));
    fl_secrets_mask_json(plan->scenario->secrets, fl_json_put_text(entry, "reason", reason));
    fl_json_put(entry, "expectations", fl_judge_list(plan, verdict));
    return verdict;
}

enum fl_verdict fl_record_failure(cJSON *entry, const fl_plan *plan, const GError *failure)
{
    bool is_unsupported = g_error_matches(failure, FL_ERROR, FL_ERROR_UNSUPPORTED);

    return fl_record_unjudged(
        entry, plan, is_unsupported ? FL_VERDICT_UNSUPPORTED : FL_VERDICT_ERROR, failure->message);
}
