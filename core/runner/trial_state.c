/* What the files that make up a trial do to its state. */
#include "containers/counters.h"
#include "core/runner/program.h"
#include "core/runner/trial.h"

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
