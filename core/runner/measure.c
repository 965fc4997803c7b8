#include "core/runner/measure.h"

#include "containers/counters.h"
#include "core/judge/soundness.h"
#include "core/runner/target_watch.h"
#include "lib/io.h"
#include "lib/syscall_names.h"

#include <math.h>

const struct fl_program *fl_measure_deciding_program(const struct fl_trial_state *trial)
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

bool fl_measure_trial(const struct fl_trial_state *trial, GError **error)
{
    const struct fl_program *workload = fl_measure_deciding_program(trial);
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

bool fl_measure_check_ending(const struct fl_trial_state *trial, GError **error)
{
    const struct fl_program *workload = fl_measure_deciding_program(trial);
    struct fl_trial_end end = {
        .exited_by_itself = workload && fl_program_exited_by_itself(workload),
        .was_cut_short = trial->status == FL_CUT_SHORT,
    };

    if (fl_counters_was_killed_from_above(trial->site.container)) {
        fl_json_put_flag(trial->setup.entry, "lab_failed", true);
        return fl_fail(
            error, "the workload was OOM-killed by a limit above faultlab, or by the host, and not "
                   "by its own memory_limit; free some memory there, or set a lower memory_limit");
    }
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

static bool refuse_idle_rule(const struct fl_syscall_tally *tally, GError **error)
{
    const struct fl_syscall_rule *rule = tally->rule;

    if (tally->calls > 0)
        return fl_fail(error,
                       "the rule container.syscalls.%s never fired: probability %g hit 0 of %.0f "
                       "calls; raise it, or have the workload make more of them",
                       rule->name, rule->probability, (double)tally->calls);
    g_autofree char *cure = fl_syscall_explain_absence(rule->name);
    return fl_fail(error,
                   "the rule container.syscalls.%s never fired: the workload made no such call; %s",
                   rule->name, cure);
}

/* No expectation excuses a rule that did not fire. */
static bool check_syscalls(const fl_injector *injector, GError **error)
{
    for (guint i = 0; i < injector->count; i++)
        if (injector->tallies[i].faults == 0)
            return refuse_idle_rule(&injector->tallies[i], error);
    return true;
}

bool fl_measure_check_metrics(const struct fl_trial_state *trial, GError **error)
{
    return trial->setup.round < 0 ||
           (fl_target_watch_check(trial, error) && check_syscalls(trial->injector, error) &&
            fl_soundness_check_metrics(trial->setup.plan, trial->arm->arm, trial->metrics, error));
}
