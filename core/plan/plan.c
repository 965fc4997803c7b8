#include "core/plan/plan.h"

#include "containers/cgroup_view.h"
#include "containers/counters.h"
#include "containers/state.h"
#include "core/plan/caveats.h"
#include "core/plan/dependencies.h"
#include "core/plan/images.h"
#include "core/plan/jdk_choice.h"
#include "core/plan/resources.h"
#include "core/plan/surroundings.h"
#include "core/plan/syscall_rules.h"
#include "core/plan/targets.h"
#include "core/scenario/expectations.h"
#include "lib/cpulist.h"
#include "lib/text.h"

#include <glob.h>
#include <math.h>

void fl_plan_note(fl_plan *plan, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(plan->notes, note, g_str_equal, NULL))
        g_ptr_array_add(plan->notes, g_steal_pointer(&note));
}

static void plan_container(struct fl_planned_arm *arm, const fl_machine *machine)
{
    const cJSON *container = fl_json_get(arm->arm->settings, "container");
    const cJSON *disk = fl_json_get(container, "disk");

    arm->limits = fl_resources_read(container);
    arm->interior = fl_interior_plan(container, fl_json_string(container, "image"));
    arm->disk = (struct fl_disk){
        .size_bytes = (int64_t)fl_json_number(disk, "size", 0),
        .iops = (int64_t)fl_json_number(disk, "iops", 0),
        .bytes_per_second = (int64_t)fl_json_number(disk, "bandwidth", 0),
    };
    arm->syscall_rules = fl_syscall_rules_read(container);
    int node_cpus = (int)fl_json_number(container, "node_cpus", 0);
    arm->node =
        fl_node_plan(node_cpus, arm->limits.cpus != NULL, &machine->cpus, machine->online_cpus);
    if (arm->node.needs_cpuset)
        arm->limits.cpus = arm->node_cpuset = fl_cpulist_format(&arm->node.affinity);
    if (machine->parent)
        arm->settings = fl_limits_settings(&arm->limits, machine->parent->version);
}

static bool check_files(const cJSON *cures, GError **error)
{
    FL_JSON_EACH (cure, cures) {
        glob_t found;
        bool is_there = glob(cure->string, GLOB_NOSORT, NULL, &found) == 0;
        globfree(&found);
        if (!is_there)
            return fl_unsupported(error, "the file %s is missing; run `%s`", cure->string,
                                  cure->valuestring);
    }
    return true;
}

static bool check_requires(const cJSON *requires, const fl_machine *machine, GError **error)
{
    int cgroup = (int)fl_json_number(requires, "cgroup", 0);
    int numa_nodes = (int)fl_json_number(requires, "numa_nodes", 1);

    if (cgroup && machine->parent && cgroup != machine->parent->version)
        return fl_unsupported(error,
                              "it requires cgroup v%d and this host has v%d; use another host, or "
                              "boot with systemd.unified_cgroup_hierarchy=%s",
                              cgroup, machine->parent->version,
                              cgroup == 2 ? "1" : "0 SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1");
    if (numa_nodes > machine->numa_nodes)
        return fl_unsupported(error,
                              "it requires %d NUMA nodes and this host has %d; use a larger "
                              "host",
                              numa_nodes, machine->numa_nodes);
    return check_files(fl_json_get(requires, "files"), error);
}

static unsigned controllers_of(const struct fl_planned_arm *arm)
{
    unsigned controllers = fl_limits_controllers(&arm->limits) | fl_dependencies_controllers(arm);

    for (int i = 0; i < arm->neighbor_count; i++)
        controllers |= fl_limits_controllers(&arm->neighbors[i].limits);
    return controllers | (fl_disk_is_capped(&arm->disk) ? FL_BIT(FL_IO) : 0);
}

static bool check_target(const struct fl_planned_arm *arm, const GArray *guards,
                         const fl_machine *machine, GError **error)
{
    g_autoptr(fl_target) target =
        arm->target.is_named ? fl_targets_find(arm, machine->parent, error) : NULL;

    return target ? fl_targets_check_guards(target, guards, error) : !arm->target.is_named;
}

static bool check_guards(const GArray *guards, GError **error)
{
    for (guint i = 0; i < guards->len; i++) {
        const struct fl_guard *guard = &g_array_index(guards, struct fl_guard, i);
        if (guard->source == FL_GUARD_HOST && g_str_has_suffix(guard->metric, "_pressure") &&
            isnan(fl_counters_of_host(guard->metric + strlen(FL_SERIES_HOST))))
            return fl_unsupported(
                error,
                "the guard on %s needs /proc/pressure; boot with psi=1, or remove "
                "the guard",
                guard->metric);
    }
    return true;
}

static bool check_arm(struct fl_planned_arm *arm, const GArray *guards, fl_machine *machine,
                      GError **error)
{
    const cJSON *settings = arm->arm->settings;

    if (!fl_interior_check_host(&arm->interior, machine, error))
        return false;
    arm->user = fl_interior_user(&arm->interior);
    return check_requires(fl_json_get(settings, "requires"), machine, error) &&
           fl_resources_check(&arm->limits, machine, error) &&
           fl_surroundings_check(arm, machine, error) &&
           fl_dependencies_check_host(arm, machine, error) &&
           fl_machine_check_privileges(machine, error) &&
           (!arm->disk.size_bytes || fl_machine_check_disk(machine, error)) &&
           fl_machine_check_namespaces(machine, error) && fl_state_check(error) &&
           fl_machine_check_cgroups(machine, controllers_of(arm), error) &&
           check_target(arm, guards, machine, error) &&
           fl_syscall_rules_check(arm->syscall_rules, machine, error) &&
           (!arm->node.fakes_affinity || fl_machine_check_seccomp(machine, error));
}

/* From 25, a JVM no longer asks /proc/cgroups whether there are limits to read (JDK-8347811). */
static bool needs_proc_cgroups(const struct fl_planned_arm *arm, const fl_machine *machine)
{
    const cJSON *container = fl_json_get(arm->arm->settings, "container");

    return arm->jdk && fl_jdk_range_contains("<25", &arm->jdk->version) &&
           !fl_streq(fl_json_string(container, "proc_cgroups"), "host") &&
           machine->parent->version == 2 && fl_cgroup_view_is_incomplete();
}

bool fl_plan_can_judge(const fl_plan *plan, const struct fl_expectation *expectation)
{
    for (int i = 0; i < plan->arm_count; i++)
        if (plan->arms[i].obstacle && fl_expectation_concerns(expectation, plan->arms[i].arm))
            return false;
    return true;
}

/* Optional arms may drop out, but unsupported is never a pass: something must be left to judge. */
static bool check_arms(const fl_plan *plan, GError **error)
{
    const GArray *expectations = plan->scenario->expectations;
    const struct fl_planned_arm *blocked = NULL;
    int blocked_count = 0;
    bool can_judge = expectations->len == 0;

    for (int i = 0; i < plan->arm_count; i++) {
        const struct fl_planned_arm *arm = &plan->arms[i];
        blocked_count += arm->obstacle != NULL;
        if (arm->obstacle && (!blocked || (blocked->arm->is_optional && !arm->arm->is_optional)))
            blocked = arm;
    }
    for (guint i = 0; i < expectations->len; i++)
        can_judge |=
            fl_plan_can_judge(plan, &g_array_index(expectations, struct fl_expectation, i));

    if (blocked && blocked_count == plan->arm_count)
        return fl_unsupported(error, "%s", blocked->obstacle->message);
    if (blocked && (!blocked->arm->is_optional || !can_judge))
        return fl_unsupported(error, "arm \"%s\" cannot run%s: %s", blocked->arm->name,
                              blocked->arm->is_optional ? ", which leaves nothing to judge" : "",
                              blocked->obstacle->message);
    return true;
}

static bool check_image_files(const fl_plan *plan, GError **error)
{
    for (int i = 0; i < plan->arm_count; i++)
        if (!plan->arms[i].obstacle && !fl_arm_check_image_files(&plan->arms[i], error))
            return false;
    return true;
}

fl_plan *fl_plan_make(const fl_scenario *scenario, fl_machine *machine)
{
    fl_plan *plan = g_new0(fl_plan, 1);

    plan->scenario = scenario;
    plan->arm_count = (int)scenario->arms->len;
    plan->arms = g_new0(struct fl_planned_arm, plan->arm_count);
    plan->notes = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < plan->arm_count; i++) {
        struct fl_planned_arm *arm = &plan->arms[i];
        arm->arm = scenario->arms->pdata[i];
        arm->jvm_args = fl_json_to_strv(fl_json_get(arm->arm->settings, "jvm_args"));
        arm->params = cJSON_Duplicate(fl_json_get(arm->arm->settings, "params"), true);
        plan_container(arm, machine);
        fl_dependencies_plan(arm, machine);
        fl_surroundings_plan(arm, machine);
        fl_targets_plan(arm);
    }
    fl_jdk_choose(plan, machine->jdks);
    for (int i = 0; i < plan->arm_count; i++) {
        struct fl_planned_arm *arm = &plan->arms[i];
        if (arm->obstacle || !check_arm(arm, scenario->guards, machine, &arm->obstacle))
            continue;
        arm->completes_proc_cgroups = needs_proc_cgroups(arm, machine);
        plan->controllers |= controllers_of(arm);
        plan->has_disk |= arm->disk.size_bytes > 0;
        plan->has_neighbors |= arm->neighbor_count > 0;
    }
    fl_caveats_note(plan, machine);
    if (fl_machine_check_plugin(scenario->plugin, &plan->obstacle) &&
        check_guards(scenario->guards, &plan->obstacle) && check_image_files(plan, &plan->obstacle))
        check_arms(plan, &plan->obstacle);
    return plan;
}

bool fl_plan_has_images(const fl_plan *plan)
{
    for (int i = 0; i < plan->arm_count; i++)
        if (!plan->arms[i].obstacle && fl_arm_has_images(&plan->arms[i]))
            return true;
    return false;
}

void fl_plan_settle(fl_plan *plan, fl_images *images, const fl_machine *machine)
{
    for (int i = 0; i < plan->arm_count; i++) {
        struct fl_planned_arm *arm = &plan->arms[i];
        if (arm->obstacle)
            continue;
        if (!fl_arm_settle_images(plan, arm, images, &plan->obstacle))
            return;
        arm->completes_proc_cgroups = !arm->obstacle && needs_proc_cgroups(arm, machine);
    }
    fl_caveats_note(plan, machine);
    check_arms(plan, &plan->obstacle);
}

void fl_plan_free(fl_plan *plan)
{
    if (!plan)
        return;
    for (int i = 0; i < plan->arm_count; i++) {
        struct fl_planned_arm *arm = &plan->arms[i];
        g_clear_error(&arm->obstacle);
        g_strfreev(arm->jvm_args);
        cJSON_Delete(arm->params);
        fl_interior_clear(&arm->interior);
        fl_dependencies_free(arm);
        g_free(arm->node_cpuset);
        g_clear_pointer(&arm->syscall_rules, g_array_unref);
        fl_surroundings_free(arm);
        g_clear_pointer(&arm->settings, g_array_unref);
    }
    g_free(plan->arms);
    g_clear_error(&plan->obstacle);
    g_ptr_array_unref(plan->notes);
    g_free(plan);
}

double fl_plan_guess_round(const fl_plan *plan)
{
    static const double JVM_START_AND_STOP_SECONDS = 2;
    double seconds = 0;

    for (int i = 0; i < plan->arm_count; i++)
        if (!plan->arms[i].obstacle)
            seconds +=
                fl_json_number(plan->scenario->root, "trial_time",
                               MIN(plan->arms[i].arm->phases_seconds + JVM_START_AND_STOP_SECONDS,
                                   plan->arms[i].arm->timeout_seconds));
    return seconds;
}
