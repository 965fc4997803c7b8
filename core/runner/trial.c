#include "core/runner/trial.h"

#include "containers/counters.h"
#include "core/judge/soundness.h"
#include "core/runner/dependencies.h"
#include "core/runner/guards.h"
#include "core/runner/hooks.h"
#include "core/runner/loop.h"
#include "core/runner/neighbor.h"
#include "core/runner/series.h"
#include "core/runner/target_watch.h"
#include "core/runner/window.h"
#include "lib/io.h"
#include "lib/secrets.h"
#include "lib/text.h"

#include <math.h>

void fl_trial_fail(struct fl_trial_state *trial, GError *failure)
{
    if (trial->failure)
        g_clear_error(&failure);
    else
        trial->failure = failure;
}

bool fl_trial_blame(struct fl_trial_state *trial, const char *role, const char *name,
                    const struct fl_program *program, GError *failure)
{
    /* An abort cancels a start or a wait, which is not the culprit's doing. */
    if (!trial->is_done && fl_lab_is_aborted(trial->setup.lab)) {
        g_clear_error(&failure);
    } else if (failure && !trial->failure) {
        g_free(trial->blame.log);
        trial->blame =
            (struct fl_blame){role, name, program ? g_strdup(program->log_relative_path) : NULL};
    }
    fl_trial_fail(trial, failure);
    return false;
}

const fl_cgroup *fl_trial_pen(struct fl_trial_state *trial, GError **error)
{
    if (!trial->helpers)
        trial->helpers = fl_lab_make_pen(trial->setup.lab, "helpers", error);
    return trial->helpers;
}

void fl_trial_sample_memory(struct fl_trial_state *trial)
{
    for (guint i = 0; i < trial->programs->len; i++) {
        const struct fl_program *program = trial->programs->pdata[i];
        if (program->role != FL_ROLE_WORKLOAD || !fl_program_is_running(program))
            continue;
        /* The kernel batches this counter, so 0 means "too early or too late to tell". */
        double bytes = fl_counters_anon_bytes(trial->site.container);
        if (bytes > 0)
            trial->anon_peak_bytes = fmax(trial->anon_peak_bytes, bytes);
        return;
    }
}

int fl_trial_create_file(struct fl_trial_state *trial, const char *name, char **ret_relative_path,
                         GError **error)
{
    int uses = GPOINTER_TO_INT(g_hash_table_lookup(trial->file_names, name));
    g_autoptr(GString) path = g_string_new(NULL);

    g_hash_table_insert(trial->file_names, g_strdup(name), GINT_TO_POINTER(uses + 1));
    g_string_printf(path, "%s/%s/", trial->setup.entry_folder, trial->arm->arm->name);
    if (trial->setup.round < 0)
        g_string_append(path, "prepare");
    else
        g_string_append_printf(path, "%d", trial->setup.round);
    if (uses)
        g_string_append_printf(path, ".%d", uses + 1);
    g_string_append_printf(path, "-%s", name);

    int fd = fl_store_create_file(trial->setup.store, path->str, error);
    if (fd >= 0)
        *ret_relative_path = g_strdup(path->str);
    return fd;
}

cJSON *fl_trial_arm_record(const struct fl_trial_state *trial)
{
    return fl_json_get(fl_json_get(trial->setup.entry, "arms"), trial->arm->arm->name);
}

const GArray *fl_trial_syscall_rules(const struct fl_trial_state *trial)
{
    return trial->setup.round < 0 ? NULL : trial->arm->syscall_rules;
}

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

/* The workload that the trial's exit code is taken from: the first to fail, else the first. */
static const struct fl_program *deciding_program(const struct fl_trial_state *trial)
{
    const struct fl_program *first = NULL;

    for (guint i = 0; i < trial->programs->len; i++) {
        const struct fl_program *program = trial->programs->pdata[i];
        if (program->role != FL_ROLE_WORKLOAD)
            continue;
        if (fl_program_exited_by_itself(program) && program->child->exit_code != 0)
            return program;
        first = first ? first : program;
    }
    return first;
}

static double wall_time(const struct fl_trial_state *trial)
{
    double first_start = NAN;
    double last_end = NAN;

    for (guint i = 0; i < trial->programs->len; i++) {
        const struct fl_program *program = trial->programs->pdata[i];
        if (program->role != FL_ROLE_WORKLOAD)
            continue;
        first_start = fmin(first_start, program->child->started);
        last_end = fmax(last_end, program->child->ended);
    }
    double seconds = isnan(first_start) ? fl_now() - trial->started : last_end - first_start;
    return round(seconds * G_USEC_PER_SEC) / G_USEC_PER_SEC;
}

/* Ending by the signal that it was asked to stop with is no failure, so it must not read as one. */
static int exit_code_of(const struct fl_trial_state *trial, const struct fl_program *workload)
{
    bool has_obeyed = trial->is_done && !trial->has_timed_out &&
                      !fl_program_exited_by_itself(workload) &&
                      workload->child->exit_code == 128 + workload->stop_signal;

    return has_obeyed ? 0 : workload->child->exit_code;
}

static void count_syscall_faults(const struct fl_trial_state *trial)
{
    double total = 0;

    for (guint i = 0; i < trial->injector->count; i++) {
        const struct fl_syscall_tally *tally = &trial->injector->tallies[i];
        cJSON *counts = cJSON_AddObjectToObject(fl_json_ensure_object(trial->record, "syscalls"),
                                                tally->rule->name);
        fl_json_put_number(counts, "calls", (double)tally->calls);
        fl_json_put_number(counts, "faults", (double)tally->faults);
        total += (double)tally->faults;
    }
    fl_json_put_number(trial->metrics, "syscall_faults", total);
}

static bool measure(const struct fl_trial_state *trial, GError **error)
{
    const struct fl_program *workload = deciding_program(trial);
    double limit_bytes = (double)trial->arm->limits.memory_bytes;

    fl_json_put_number(trial->metrics, "wall_time", wall_time(trial));
    if (workload)
        fl_json_put_number(trial->metrics, "exit_code", exit_code_of(trial, workload));
    fl_json_put_number(trial->metrics, "timed_out", trial->has_timed_out);
    /* The zeros of an empty container would pass for the service's. */
    if (trial->arm->arm->uses_running_service)
        return true;
    count_syscall_faults(trial);
    if (!isnan(trial->anon_peak_bytes))
        fl_json_put_number(trial->metrics, "memory_anon_peak", trial->anon_peak_bytes);
    if (!isnan(trial->anon_peak_bytes) && limit_bytes > 0)
        fl_json_put_number(trial->metrics, "memory_of_limit", trial->anon_peak_bytes / limit_bytes);
    if (!fl_counters_read(trial->site.container, trial->metrics, error))
        return false;
    /* A shared cgroup counts the neighbors' reads too. */
    if (trial->site.shared_io_folder && trial->neighbors->len)
        cJSON_DeleteItemFromObjectCaseSensitive(trial->metrics, "io_read_bytes");
    return true;
}

static bool check_ending(const struct fl_trial_state *trial, GError **error)
{
    const struct fl_program *workload = deciding_program(trial);
    struct fl_trial_end end = {
        .exited_by_itself = workload && fl_program_exited_by_itself(workload),
        .was_cut_short = trial->status == FL_CUT_SHORT,
    };

    if (fl_counters_was_killed_from_above(trial->site.container))
        return fl_fail(
            error, "the workload was OOM-killed by a limit above faultlab, or by the host, and not "
                   "by its own memory_limit; free some memory there, or set a lower memory_limit");
    if (trial->status == FL_UNSUPPORTED)
        return fl_unsupported(error, "the plugin cannot run here, and did not say why");
    if (trial->status != FL_OK && trial->status != FL_CUT_SHORT)
        return fl_fail(error, "the plugin failed, and did not say why");
    if (trial->setup.round >= 0)
        return fl_soundness_check_ending(trial->setup.plan, trial->arm->arm, trial->metrics, end,
                                         error);
    /* What prepare() runs is the plugin's to judge, and no expectation can excuse it. */
    return (!end.was_cut_short && !trial->has_timed_out) ||
           fl_fail(error, "the plugin's preparation %s",
                   trial->has_timed_out ? "timed out" : "was cut short");
}

static bool check_metrics(const struct fl_trial_state *trial, GError **error)
{
    return trial->setup.round < 0 ||
           (fl_target_watch_check(trial, error) &&
            fl_soundness_check_syscalls(trial->injector, error) &&
            fl_soundness_check_metrics(trial->setup.plan, trial->arm->arm, trial->metrics, error));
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
    const struct fl_program *workload = deciding_program(trial);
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
    attempt(trial, measure);
    if (trial->is_done && !trial->setup.lab->abort) {
        fl_guards_report(trial);
        /* In this order, the first failure is the cause of the others. */
        fl_dependencies_check_service(trial);
        attempt(trial, check_ending);
        fl_window_report(trial);
        fl_dependencies_report(trial);
        attempt(trial, check_metrics);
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
    fl_injector_free(trial.injector);
    fl_cgroup_free(trial.helpers);
    fl_site_clear(&trial.site);
    return trial.record;
}
