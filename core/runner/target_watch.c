#include "core/runner/target_watch.h"

#include "containers/counters.h"
#include "containers/tighten.h"
#include "core/plan/targets.h"
#include "core/runner/record.h"
#include "lib/cpu_waits.h"

#include <math.h>

/* Each is a metric too, after "target_". */
static const char *const counter_names[] = {
    "cpu_time",     "throttled_periods", "throttled_time",  "oom_kills",   "pids_refused",
    "major_faults", "cpu_pressure",      "memory_pressure", "io_pressure",
};

struct fl_target_watch {
    fl_target *target;
    cJSON *record; /* In the arm's part of the result. */
    bool is_tightened;
    struct fl_journal_mark mark; /* From before that. */
    GArray *settings;
    GArray *pids; /* These four are from the window's opening, until it closes. */
    GHashTable *cpu_waits;
    GPtrArray *folders;
    double counters[G_N_ELEMENTS(counter_names)];
};

bool fl_target_watch_prepare(struct fl_trial_state *trial, GError **error)
{
    g_autoptr(GError) failure = NULL;

    if (!trial->arm->target.is_named || trial->setup.round < 0)
        return true;
    fl_target *target = fl_targets_find(trial->arm, trial->setup.lab->cgroup, &failure);
    /* It was there when the run began, so this is no mere lack of the host's. */
    if (!target)
        return fl_fail(error, "%s", failure->message);
    trial->target = g_new0(struct fl_target_watch, 1);
    trial->target->target = target;
    trial->target->record = fl_record_target(fl_trial_arm_record(trial), trial->setup.plan, target);
    return true;
}

bool fl_target_watch_tighten(struct fl_trial_state *trial, GError **error)
{
    struct fl_target_watch *watch = trial->target;
    fl_journal *journal = trial->setup.lab->journal;

    if (!watch || !trial->arm->target.is_tightened)
        return true;
    watch->is_tightened = true;
    watch->mark = fl_journal_end(journal);
    watch->settings = fl_tighten(watch->target->cgroup, &trial->arm->target.limits, journal,
                                 fl_json_ensure_object(watch->record, "limits"), error);
    return watch->settings || fl_fail_prefix(error, "the target: ");
}

void fl_target_watch_restore(struct fl_trial_state *trial)
{
    struct fl_target_watch *watch = trial->target;
    GError *failure = NULL;

    if (!watch || !watch->is_tightened)
        return;
    const char *changed =
        watch->settings ? fl_tighten_find_change(watch->target->cgroup, watch->settings) : NULL;
    watch->is_tightened = false;
    if (fl_lab_rewind(trial->setup.lab, watch->mark, &failure) && changed)
        (void)fl_fail(&failure,
                      "the target's %s changed during the window, by someone else or a restart, so "
                      "the fault did not hold. It stays as it is now; see target_exits",
                      changed);
    fl_trial_fail(trial, failure);
}

void fl_target_watch_begin(struct fl_trial_state *trial)
{
    struct fl_target_watch *watch = trial->target;

    if (!watch)
        return;
    watch->pids = fl_target_processes(watch->target);
    watch->cpu_waits = fl_cpu_waits_take(watch->pids);
    watch->folders = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if (fl_cgroup_is_first_with_folder(watch->target->cgroup, i))
            g_ptr_array_extend_and_steal(watch->folders,
                                         fl_cgroup_list_tree(watch->target->cgroup->folders[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(counter_names); i++)
        watch->counters[i] = fl_counters_of_tree(watch->target->cgroup, counter_names[i]);
}

/* A count that fell belongs to a cgroup that was made anew. */
static void record_gain(const struct fl_trial_state *trial, const char *name, double gain)
{
    g_autofree char *metric = g_strconcat("target_", name, NULL);

    if (gain >= 0)
        fl_json_put_number(trial->metrics, metric, gain);
}

static double count_exits(const GArray *before, const GArray *after)
{
    g_autoptr(GHashTable) gone = g_hash_table_new(g_int_hash, g_int_equal);

    for (guint i = 0; i < before->len; i++)
        g_hash_table_add(gone, &g_array_index(before, int, i));
    for (guint i = 0; i < after->len; i++)
        g_hash_table_remove(gone, &g_array_index(after, int, i));
    return g_hash_table_size(gone);
}

static bool has_lost_a_cgroup(const struct fl_target_watch *watch)
{
    for (guint i = 0; i < watch->folders->len; i++)
        if (!g_file_test(watch->folders->pdata[i], G_FILE_TEST_IS_DIR))
            return true;
    return false;
}

void fl_target_watch_end(struct fl_trial_state *trial)
{
    struct fl_target_watch *watch = trial->target;

    if (!watch || !watch->pids)
        return;
    g_autoptr(GArray) pids = fl_target_processes(watch->target);
    g_autoptr(GHashTable) cpu_waits = fl_cpu_waits_take(pids);
    record_gain(trial, "cpu_wait_time", fl_cpu_waits_between(watch->cpu_waits, cpu_waits));
    record_gain(trial, "exits", count_exits(watch->pids, pids));
    bool has_lost_counts = has_lost_a_cgroup(watch);
    for (size_t i = 0; i < G_N_ELEMENTS(counter_names); i++)
        if (!has_lost_counts || !fl_counters_is_local(watch->target->cgroup, counter_names[i]))
            record_gain(trial, counter_names[i],
                        fl_counters_of_tree(watch->target->cgroup, counter_names[i]) -
                            watch->counters[i]);
    g_clear_pointer(&watch->pids, g_array_unref);
}

bool fl_target_watch_check(const struct fl_trial_state *trial, GError **error)
{
    return !trial->target || fl_json_get(trial->record, "window") ||
           fl_fail(error, "the target was neither observed nor tightened, as the plugin opened no "
                          "window; have it call open_window()");
}

const fl_cgroup *fl_target_watch_cgroup(const struct fl_trial_state *trial)
{
    return trial->target ? trial->target->target->cgroup : NULL;
}

void fl_target_watch_free(struct fl_target_watch *watch)
{
    if (!watch)
        return;
    fl_target_free(watch->target);
    g_clear_pointer(&watch->settings, g_array_unref);
    g_clear_pointer(&watch->pids, g_array_unref);
    g_clear_pointer(&watch->cpu_waits, g_hash_table_unref);
    g_clear_pointer(&watch->folders, g_ptr_array_unref);
    g_free(watch);
}
