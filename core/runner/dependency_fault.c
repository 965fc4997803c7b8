#include "core/runner/dependency_fault.h"

#include "containers/tighten.h"
#include "core/runner/record.h"
#include "lib/io.h"
#include "lib/text.h"

#include <math.h>
#include <signal.h>

/* A throttled process takes a signal only in its next period. */
static const double PAUSE_PATIENCE_SECONDS = 10;

/* A window that closes a tick before the fault would end is no news. */
static const double CUT_SHORT_SHARE = 0.9;

enum {
    PAUSE_POLL_USEC = 500
};

static bool is(const struct fl_dependency *dependency, const char *action)
{
    return fl_streq(dependency->plan->fault.action, action);
}

/* One that waits for a disk has the signal pending, and does nothing more before it stops. */
static bool is_still(const fl_cgroup *cgroup)
{
    g_auto(GStrv) members = fl_cgroup_members(cgroup->folders[FL_MEMORY]);

    for (char **pid = members; *pid; pid++) {
        g_autofree char *folder = g_strconcat("/proc/", *pid, NULL);
        g_autofree char *status = fl_read_kernel_file(folder, "status");
        if (status && (strstr(status, "\nState:\tR") || strstr(status, "\nState:\tS")))
            return false;
    }
    return true;
}

static void signal_all(const struct fl_dependency *dependency, int signal_number)
{
    g_assert(dependency->program);
    fl_child_signal(dependency->program->child, FL_CHILD_AND_ALL, signal_number);
}

static bool pause_all(const struct fl_dependency *dependency, fl_lab *lab, GError **error)
{
    double deadline = fl_now() + PAUSE_PATIENCE_SECONDS;

    signal_all(dependency, SIGSTOP);
    while (!is_still(dependency->cgroup) && !fl_lab_is_aborted(lab)) {
        if (fl_now() > deadline)
            return fl_fail(error, "went on running after SIGSTOP, so its pause did not land");
        g_usleep(PAUSE_POLL_USEC);
    }
    return true;
}

static bool lower_limits(struct fl_dependency *dependency, const struct fl_trial_state *trial,
                         GError **error)
{
    const struct fl_limits *limits = &dependency->plan->fault.limits;
    cJSON *record = fl_record_dependency(fl_trial_arm_record(trial), dependency->plan->name);

    dependency->turn.old_limits = fl_tighten_present_settings(dependency->cgroup, limits);
    g_autoptr(GArray) written = fl_tighten(dependency->cgroup, limits, NULL,
                                           fl_json_ensure_object(record, "fault_limits"), error);
    return written || fl_fail_prefix(error, "cannot be limited: ");
}

static bool restore_limits(struct fl_dependency *dependency, GError **error)
{
    g_autoptr(GArray) settings = g_steal_pointer(&dependency->turn.old_limits);

    for (guint i = 0; settings && i < settings->len; i++) {
        const struct fl_setting *old = &g_array_index(settings, struct fl_setting, i);
        if (old->value &&
            !fl_cgroup_write(dependency->cgroup, old->controller, old->file, old->value))
            return fl_fail_errno(error, "cannot get its %s back", old->file);
    }
    return true;
}

static bool inject(struct fl_dependency *dependency, struct fl_trial_state *trial, GError **error)
{
    bool has_landed = true;

    if (is(dependency, "pause"))
        has_landed = pause_all(dependency, trial->setup.lab, error);
    else if (is(dependency, "limit"))
        has_landed = lower_limits(dependency, trial, error);
    else
        fl_program_finish(g_steal_pointer(&dependency->program), trial);
    dependency->turn.fault_started = fl_now();
    return has_landed;
}

bool fl_dependency_fault_lift(struct fl_dependency *dependency, GError **error)
{
    if (isnan(dependency->turn.fault_started) || !isnan(dependency->turn.fault_ended))
        return true;
    dependency->turn.fault_ended = fl_now();
    if (!is(dependency, "pause"))
        return restore_limits(dependency, error);

    bool has_held = is_still(dependency->cgroup);
    signal_all(dependency, SIGCONT);
    return has_held || fl_fail(error, "was woken during its pause; stop whatever sends it SIGCONT");
}

bool fl_dependency_fault_tend(struct fl_dependency *dependency, struct fl_trial_state *trial,
                              GError **error)
{
    const struct fl_planned_fault *fault = &dependency->plan->fault;
    const struct fl_dependency_turn *turn = &dependency->turn;

    if (!fault->action || !isnan(turn->fault_ended))
        return true;
    double due = isnan(turn->fault_started) ? trial->window_opened + fault->start_seconds
                                            : turn->fault_started + fault->duration_seconds;
    if (fl_now() < due) {
        trial->next_tick = fmin(trial->next_tick, due);
        return true;
    }
    if (isnan(turn->fault_started))
        return inject(dependency, trial, error) &&
               fl_dependency_fault_tend(dependency, trial, error);
    return fl_dependency_fault_lift(dependency, error) &&
           (dependency->program || fl_dependency_start(dependency, trial, error));
}

bool fl_dependency_fault_report(const struct fl_dependency *dependency,
                                const struct fl_trial_state *trial, double *ret_seconds,
                                GError **error)
{
    const struct fl_planned_fault *fault = &dependency->plan->fault;
    double seconds = dependency->turn.fault_ended - dependency->turn.fault_started;

    *ret_seconds = fault->action ? seconds : 0;
    if (!fault->action)
        return true;
    if (isnan(trial->window_opened))
        return fl_fail(error, "got no fault, as the plugin opened no window; have it call "
                              "open_window()");
    if (isnan(seconds))
        return fl_fail(error, "got no fault, as the window closed first; lower its fault.start, or "
                              "lengthen the window");
    if (isfinite(fault->duration_seconds) && seconds < CUT_SHORT_SHARE * fault->duration_seconds) {
        g_autofree char *note = g_strdup_printf(
            "In %s, the window closed before the fault of \"%s\" had lasted its duration.",
            trial->arm->arm->name, dependency->plan->name);
        fl_record_note(trial->setup.entry, note);
    }
    return true;
}
