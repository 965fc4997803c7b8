#include "core/judge/reach.h"

#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

/* A sign counts at this many times the calm arm's, and at least its margin more. */
static const double SIGN_RATIO = 2;

/* A margin of time is a share of the window. */
struct sign {
    const char *metric;
    double margin;
    const char *phrase;
};

#define CPU_WAIT                                                                                   \
    {                                                                                              \
        "target_cpu_wait_time", 0.01, "its threads waited %s for a CPU"                            \
    }

static const struct sign signs[] = {
    {"target_oom_kills", 1, "the kernel killed %s of its processes for memory"},
    {"target_exits", 1, "%s of its processes ended"},
    {"target_pids_refused", 1, "it was refused %s threads"},
    {"target_throttled_time", 0.01, "it was throttled for %s"},
    CPU_WAIT,
    {"target_memory_pressure", 0.01, "it waited %s for memory"},
    {"target_io_pressure", 0.01, "it waited %s for I/O"},
    {"target_major_faults", 10, "it had %s major page faults"},
};

static double median_of(const cJSON *arm, const char *metric)
{
    return fl_json_number(fl_json_get(arm, "summary"), metric, NAN);
}

static double window_seconds(const cJSON *arm)
{
    const cJSON *window = fl_json_get(fl_json_first(fl_json_get(arm, "trials")), "window");

    return fl_json_number(window, "closed", 0) - fl_json_number(window, "opened", 0);
}

static bool shows(const struct sign *sign, const cJSON *entry, const cJSON *arm, const cJSON *calm)
{
    bool is_time = fl_streq(fl_result_metric_text(entry, sign->metric, "unit"), "seconds");
    double value = median_of(arm, sign->metric);
    double usual = calm ? median_of(calm, sign->metric) : 0;

    return value > 0 && value >= SIGN_RATIO * usual &&
           value >= usual + sign->margin * (is_time ? window_seconds(arm) : 1);
}

static char *describe_sign(const struct sign *sign, const cJSON *entry, const cJSON *arm,
                           const cJSON *calm)
{
    const char *unit = fl_result_metric_text(entry, sign->metric, "unit");
    g_autofree char *amount = fl_format_value(median_of(arm, sign->metric), unit);
    g_autofree char *usual = calm ? fl_format_value(median_of(calm, sign->metric), unit) : NULL;
    GString *text = g_string_new(sign->phrase);

    g_string_replace(text, "%s", amount, 1);
    if (calm)
        g_string_append_printf(text, " (%s in %s)", usual, calm->string);
    return g_string_free(text, false);
}

/* What the arm presses on that this host does not count for the target, or NULL. */
static const char *find_blind_spot(const struct fl_planned_arm *planned, const cJSON *arm)
{
    for (int i = 0; i < planned->neighbor_count; i++) {
        const struct fl_planned_neighbor *neighbor = &planned->neighbors[i];
        if (neighbor->file_bytes && isnan(median_of(arm, "target_io_pressure")))
            return "its waits for the disk, which takes cgroup v2";
        if (!neighbor->file_bytes && neighbor->tool->memory_bytes(neighbor->options) > 0 &&
            isnan(median_of(arm, "target_major_faults")))
            return "its waits for memory, which takes a cgroup of its own";
    }
    return isnan(median_of(arm, "target_cpu_wait_time")) ? "its waits for a CPU" : NULL;
}

static void judge_arm(const struct fl_planned_arm *planned, const cJSON *entry, cJSON *arm,
                      const cJSON *calm)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) finding = g_string_new(NULL);
    const char *blind_spot = find_blind_spot(planned, arm);
    cJSON *target = fl_json_ensure_object(arm, "target");

    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (shows(&signs[i], entry, arm, calm))
            g_ptr_array_add(found, describe_sign(&signs[i], entry, arm, calm));
    g_autofree char *wait = describe_sign(&(struct sign)CPU_WAIT, entry, arm, calm);
    g_autofree char *listed = fl_join_words(found, "and");
    if (found->len && calm)
        g_string_printf(finding, "In %s, the pressure reached the target: %s.", arm->string,
                        listed);
    else if (found->len)
        g_string_printf(finding,
                        "In %s, the target was held up: %s. Add an arm without a fault, to tell "
                        "whether the fault did that.",
                        arm->string, listed);
    else if (blind_spot)
        g_string_printf(finding,
                        "In %s, it is unknown whether the pressure reached the target, as this "
                        "host does not count %s.",
                        arm->string, blind_spot);
    else
        g_string_printf(finding,
                        "In %s, the pressure did not clearly reach the target: %s, and no other "
                        "wait stands out. Press harder to see how it copes.",
                        arm->string, wait);
    fl_json_put_text(target, "finding", finding->str);
    if (found->len ? calm != NULL : !blind_spot)
        fl_json_put_flag(target, "reached", found->len > 0);
}

static bool has_fault(const struct fl_planned_arm *arm)
{
    return arm->neighbor_count > 0 || arm->target.is_tightened;
}

static bool is_observed(const cJSON *arm)
{
    return fl_json_get(arm, "target") && fl_result_count_sound(arm) > 0;
}

static const cJSON *find_calm(const fl_plan *plan, const cJSON *entry, const cJSON *pressed)
{
    for (int i = 0; i < plan->arm_count; i++) {
        const cJSON *arm = fl_result_arm(entry, plan->arms[i].arm->name);
        if (!has_fault(&plan->arms[i]) && is_observed(arm) &&
            cJSON_Compare(fl_json_follow(arm, "target.found"),
                          fl_json_follow(pressed, "target.found"), true))
            return arm;
    }
    return NULL;
}

void fl_reach_judge(const fl_plan *plan, cJSON *entry)
{
    for (int i = 0; i < plan->arm_count; i++) {
        cJSON *arm = fl_json_get(fl_json_get(entry, "arms"), plan->arms[i].arm->name);
        if (has_fault(&plan->arms[i]) && is_observed(arm))
            judge_arm(&plan->arms[i], entry, arm, find_calm(plan, entry, arm));
    }
}
