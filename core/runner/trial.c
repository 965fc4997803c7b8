#include "core/runner/trial.h"

#include "core/runner/dependencies.h"
#include "core/runner/guards.h"
#include "core/runner/hooks.h"
#include "core/runner/loop.h"
#include "core/runner/measure.h"
#include "core/runner/neighbor.h"
#include "core/runner/series.h"
#include "core/runner/target_watch.h"
#include "core/runner/window.h"
#include "lib/io.h"
#include "lib/secrets.h"
#include "lib/text.h"

#include <math.h>

static bool set_up(struct fl_trial_state *trial, GError **error)
{
    g_autoptr(cJSON) unused = trial->arm->arm->uses_running_service ? cJSON_CreateObject() : NULL;
    cJSON *limits =
        unused ? unused : fl_json_put(fl_trial_arm_record(trial), "limits", cJSON_CreateObject());

    trial->injector =
        fl_injector_new(fl_trial_syscall_rules(trial), trial->setup.seed, trial->setup.round);
    return fl_target_watch_prepare(trial, error) &&
           fl_site_build(&trial->site, trial->setup.lab, trial->setup.plan, trial->arm, limits,
                         error) &&
           fl_window_prepare(trial, error) && fl_dependencies_gather(trial, error);
}

static void call_plugin(struct fl_trial_state *trial)
{
    const fl_image *image = trial->arm->interior.image;
    g_autofree char *cgroup_procs =
        g_build_filename(trial->site.container->folders[FL_MEMORY], "cgroup.procs", NULL);

    fl_dependencies_begin_counting(trial);
    trial->started = fl_now();
    /* If this cannot be sent, the child has died, and the loop will find out how. */
    fl_worker_call(trial->setup.worker, &(struct fl_worker_call){
                                            .arm_index = trial->setup.arm_index,
                                            .round = trial->setup.round,
                                            .arm_dir = trial->setup.arm_dir,
                                            .trial_dir = trial->site.scratch.work,
                                            .disk_dir = trial->site.disk_dir,
                                            .image_dir = image ? image->folder : NULL,
                                            .cgroup_procs = cgroup_procs,
                                            .ports = trial->ports,
                                            .started = trial->started,
                                        });
    fl_loop_run(trial);
}

/* A failure to build or remove the container says nothing of the workload. */
static void fail_in_lab(struct fl_trial_state *trial, GError *failure)
{
    if (failure && !g_error_matches(failure, FL_ERROR, FL_ERROR_UNSUPPORTED))
        fl_json_put_flag(trial->setup.entry, "lab_failed", true);
    fl_trial_fail(trial, failure);
}

static void tear_down(struct fl_trial_state *trial)
{
    GError *failure = NULL;

    if (fl_cgroup_remove(trial->helpers, &failure))
        fl_site_remove(&trial->site, trial->setup.lab, &failure);
    for (guint i = 0; i < trial->neighbors->len && !failure; i++)
        fl_neighbor_journal_move(trial->neighbors->pdata[i], trial->setup.lab->journal, &failure);
    fl_lab_rewind(trial->setup.lab, trial->journal_mark, failure ? NULL : &failure);
    /* systemd signals every process of a unit that it stops, so what broke then is no evidence. */
    if (fl_lab_is_aborted(trial->setup.lab)) {
        g_clear_error(&trial->failure);
        trial->is_done = false;
    }
    fail_in_lab(trial, failure);
}

static void conclude(struct fl_trial_state *trial)
{
    const struct fl_program *workload = fl_measure_deciding_program(trial);
    const char *quoted =
        trial->blame.role || !workload ? trial->blame.log : workload->log_relative_path;

    if (trial->failure) {
        g_autofree char *reason = fl_secrets_mask(trial->secrets, trial->failure->message);
        g_autofree char *blame_key = g_strconcat("failed_", trial->blame.role, NULL);
        fl_auto_close int log_fd = quoted ? fl_store_open_file(trial->setup.store, quoted) : -1;
        g_autofree char *lines = fl_log_last_lines(log_fd);
        fl_json_put_text(trial->record, "status", "error");
        fl_json_put_text(trial->record, "reason", reason);
        if (lines[0])
            fl_json_put_text(trial->record, "last_lines", lines);
        if (trial->blame.role)
            fl_json_put_text(trial->record, blame_key, trial->blame.name);
        /* A comparison must not take a broken dependency or hook for one side's doing. */
        if (trial->blame.role && !fl_streq(trial->blame.role, "neighbor"))
            fl_json_put_flag(trial->setup.entry, "lab_failed", true);
    } else {
        fl_json_put_text(trial->record, "status", trial->is_done ? "ok" : "aborted");
    }
}

static void attempt(struct fl_trial_state *trial,
                    bool (*step)(const struct fl_trial_state *trial, GError **error))
{
    GError *failure = NULL;

    if (!step(trial, &failure))
        fl_trial_fail(trial, failure);
}

static void finish_programs(struct fl_trial_state *trial, bool are_neighbors)
{
    for (guint i = 0; i < trial->programs->len; i++) {
        struct fl_program *program = trial->programs->pdata[i];
        if (program->role != FL_ROLE_DEPENDENCY &&
            (program->role == FL_ROLE_NEIGHBOR) == are_neighbors)
            fl_program_finish(program, trial);
    }
}

static void wind_up(struct fl_trial_state *trial)
{
    if (trial->setup.lab->abort)
        fl_window_cut(trial);
    fl_window_lift_fault(trial);
    /* It is still in this trial's call, so it could not take the next. */
    if (!trial->is_done)
        fl_worker_reap(trial->setup.worker);
    finish_programs(trial, false);
    attempt(trial, fl_measure_trial);
    if (trial->is_done && !trial->setup.lab->abort) {
        fl_guards_report(trial);
        /* In this order, the first failure is the cause of the others. */
        fl_dependencies_check_service(trial);
        attempt(trial, fl_measure_check_ending);
        fl_window_report(trial);
        fl_dependencies_report(trial);
        attempt(trial, fl_measure_check_metrics);
    }
    finish_programs(trial, true);
}

cJSON *fl_trial_run(const struct fl_trial_setup *setup, GError **error)
{
    struct fl_trial_state trial = {
        .setup = *setup,
        .arm = &setup->plan->arms[setup->arm_index],
        .secrets = setup->plan->scenario->secrets,
        .programs = g_ptr_array_new_with_free_func((GDestroyNotify)fl_program_free),
        .log_budget = fl_log_budget_for_trial(),
        .series = fl_series_table_new(),
        .file_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .record = cJSON_CreateObject(),
        .neighbors = g_ptr_array_new_with_free_func((GDestroyNotify)fl_neighbor_free),
        .dependencies = g_ptr_array_new(),
        .ports = cJSON_CreateObject(),
        .journal_mark = fl_journal_end(setup->lab->journal),
        .anon_peak_bytes = NAN,
        .window_opened = NAN,
    };
    GError *failure = NULL;

    fl_json_put_number(trial.record, "round", setup->round);
    fl_json_put_text(trial.record, "status", NULL);
    trial.metrics = cJSON_AddObjectToObject(trial.record, "metrics");
    cJSON_AddArrayToObject(trial.record, "findings");
    cJSON_AddObjectToObject(trial.record, "series");
    cJSON_AddArrayToObject(trial.record, "files");

    if (set_up(&trial, &failure) && fl_hooks_run_before(&trial)) {
        call_plugin(&trial);
        wind_up(&trial);
    }
    fail_in_lab(&trial, failure);
    fl_hooks_run_after(&trial);
    fl_dependencies_release(&trial);
    tear_down(&trial);
    conclude(&trial);

    if (trial.failure)
        g_propagate_error(error, trial.failure);
    g_ptr_array_unref(trial.programs);
    g_hash_table_unref(trial.series);
    g_hash_table_unref(trial.file_names);
    g_ptr_array_unref(trial.neighbors);
    g_ptr_array_unref(trial.dependencies);
    cJSON_Delete(trial.ports);
    g_free(trial.blame.log);
    fl_target_watch_free(trial.target);
    g_free(trial.posts);
    fl_sampler_clear(&trial.sampler);
    fl_injector_free(trial.injector);
    fl_cgroup_free(trial.helpers);
    fl_site_clear(&trial.site);
    return trial.record;
}
