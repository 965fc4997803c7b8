#include "core/plan/plan.h"

#include "core/plan/jdk_choice.h"
#include "core/scenario/expectations.h"
#include "lib/cpulist.h"
#include "lib/text.h"
#include "lib/units.h"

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
    double limit_milli = fl_json_number(container, "cpu_limit", 0);
    bool is_linear = fl_streq(fl_json_string(container, "weight_formula"), "linear");

    arm->limits = (struct fl_limits){
        .cpu_request_milli = (int64_t)fl_json_number(container, "cpu_request", limit_milli),
        .cpu_limit_milli = (int64_t)limit_milli,
        .cpu_period_usec = llround(fl_json_number(container, "cpu_period", 0) * G_USEC_PER_SEC),
        .memory_bytes = (int64_t)fl_json_number(container, "memory_limit", 0),
        .pids = (int64_t)fl_json_number(container, "pids_limit", 0),
        .cpus = fl_json_string(container, "cpus"),
        .weight_formula = is_linear ? FL_WEIGHT_LINEAR : FL_WEIGHT_QUADRATIC,
    };
    arm->node_cpus = (int)fl_json_number(container, "node_cpus", 0);
    arm->node = fl_node_plan(arm->node_cpus, arm->limits.cpus != NULL, &machine->cpus,
                             machine->online_cpus);
    if (arm->node.needs_cpuset)
        arm->limits.cpus = arm->node_cpuset = fl_cpulist_format(&arm->node.affinity);
    if (machine->parent)
        arm->settings = fl_limits_settings(&arm->limits, machine->parent->version);
}

static bool check_requires(const cJSON *requires, const fl_machine *machine, GError **error)
{
    int cgroup = (int)fl_json_number(requires, "cgroup", 0);
    int numa_nodes = (int)fl_json_number(requires, "numa_nodes", 1);

    if (cgroup && machine->parent && cgroup != machine->parent->version)
        return fl_unsupported(error,
                              "it requires cgroup v%d and this host has v%d; use another host, or "
                              "boot with systemd.unified_cgroup_hierarchy=%d",
                              cgroup, machine->parent->version, cgroup == 2);
    if (numa_nodes > machine->numa_nodes)
        return fl_unsupported(error,
                              "it requires %d NUMA nodes and this host has %d; use a larger "
                              "host",
                              numa_nodes, machine->numa_nodes);
    return true;
}

static bool check_cpuset(const char *cpus, const fl_machine *machine, GError **error)
{
    cpu_set_t wanted;
    cpu_set_t granted;

    if (!cpus || !fl_cpulist_parse(cpus, &wanted, NULL))
        return true;
    CPU_AND(&granted, &wanted, &machine->cpus);
    g_autofree char *available = fl_cpulist_format(&machine->cpus);
    return CPU_EQUAL(&granted, &wanted) ||
           fl_unsupported(error,
                          "container.cpus is %s; choose among %s, the CPUs that faultlab has", cpus,
                          available);
}

static bool check_beneath(const char *key, double wanted, double ceiling, const char *unit,
                          GError **error)
{
    g_autofree char *text = fl_format_value(ceiling, unit);

    return wanted <= ceiling ||
           fl_unsupported(error,
                          "container.%s is above the limit of %s that faultlab itself runs under; "
                          "lower the one, or raise the other",
                          key, text);
}

/* Such a limit would read back as written, while a tighter one did the work. */
static bool check_ceiling(const struct fl_limits *limits, const struct fl_ceiling *ceiling,
                          GError **error)
{
    return check_beneath("cpu_limit", (double)limits->cpu_limit_milli / 1000, ceiling->cpus, NULL,
                         error) &&
           check_beneath("memory_limit", (double)limits->memory_bytes, ceiling->memory_bytes,
                         "bytes", error) &&
           check_beneath("pids_limit", (double)limits->pids, ceiling->pids, NULL, error);
}

static bool check_arm(struct fl_planned_arm *arm, fl_machine *machine, GError **error)
{
    const cJSON *settings = arm->arm->settings;
    const char *user = fl_json_string(fl_json_get(settings, "container"), "user");

    arm->own_user = user ? fl_user_find(user, error) : NULL;
    arm->user = user ? arm->own_user : fl_user_invoking();
    return arm->user && check_requires(fl_json_get(settings, "requires"), machine, error) &&
           check_cpuset(arm->limits.cpus, machine, error) &&
           fl_machine_check_privileges(machine, error) &&
           check_ceiling(&arm->limits, &machine->ceiling, error) &&
           fl_machine_check_namespaces(machine, error) && fl_journal_check_folder(error) &&
           fl_machine_check_cgroups(machine, fl_limits_controllers(&arm->limits), error) &&
           (!arm->node.fakes_affinity || fl_machine_check_node_simulation(machine, error));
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
        plan_container(arm, machine);
    }
    fl_jdk_choose(plan, machine->jdks);
    for (int i = 0; i < plan->arm_count; i++) {
        struct fl_planned_arm *arm = &plan->arms[i];
        if (!arm->obstacle && check_arm(arm, machine, &arm->obstacle))
            plan->controllers |= fl_limits_controllers(&arm->limits);
    }
    if (isfinite(machine->ceiling.cpus))
        fl_plan_note(plan, "faultlab itself runs under a CPU limit of %g, so every arm does too.",
                     machine->ceiling.cpus);
    if (fl_machine_check_plugin(scenario->plugin, &plan->obstacle))
        check_arms(plan, &plan->obstacle);
    return plan;
}

void fl_plan_free(fl_plan *plan)
{
    if (!plan)
        return;
    for (int i = 0; i < plan->arm_count; i++) {
        struct fl_planned_arm *arm = &plan->arms[i];
        g_clear_error(&arm->obstacle);
        g_strfreev(arm->jvm_args);
        fl_user_free(arm->own_user);
        g_free(arm->node_cpuset);
        g_clear_pointer(&arm->settings, g_array_unref);
    }
    g_free(plan->arms);
    g_clear_error(&plan->obstacle);
    g_ptr_array_unref(plan->notes);
    g_free(plan);
}
