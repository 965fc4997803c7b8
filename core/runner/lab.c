#include "core/runner/lab.h"

#include "containers/mounts.h"
#include "containers/ownership.h"
#include "containers/tenancy.h"
#include "lib/io.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

fl_lab *fl_lab_new(const struct fl_run_terms *terms)
{
    fl_lab *lab = g_new0(fl_lab, 1);

    lab->name = g_strdup_printf("faultlab-%d-%08x", getpid(), g_random_int());
    lab->signal_fd = fl_abort_catch_signals();
    lab->terms = *terms;
    lab->janitor.deadline = terms->deadline;
    return lab;
}

void fl_lab_abort(fl_lab *lab, cJSON *record)
{
    if (lab->abort || !record) {
        cJSON_Delete(record);
        return;
    }
    lab->abort = record;
    fl_janitor_announce_end(&lab->janitor);
}

bool fl_lab_is_aborted(fl_lab *lab)
{
    if (!lab->abort)
        fl_lab_abort(lab, fl_abort_look(lab->signal_fd, &lab->terms));
    return lab->abort != NULL;
}

bool fl_lab_lock(fl_lab *lab, GError **error)
{
    GError *failure = NULL;

    for (int attempt = 0; !fl_lab_is_aborted(lab) && !lab->lock && !failure; attempt++) {
        if (attempt == 1 && lab->terms.refuses_to_wait) {
            fl_lab_abort(lab, fl_abort_new("lock", "another run is using this host, and --no-wait "
                                                   "was given; run it again later"));
            break;
        }
        if (attempt == 1)
            fputs("Another run is using this host. Waiting for it to end...\n", stderr);
        if (attempt > 0)
            fl_wait_readable(lab->signal_fd, fl_now() + FL_RUN_LOCK_POLL_SECONDS);
        lab->lock = fl_run_lock_try(&failure);
    }
    if (failure)
        g_propagate_error(error, failure);
    return lab->lock && !lab->abort;
}

static bool make_scratch(fl_lab *lab, GError **error)
{
    g_autofree char *path = g_build_filename(FL_SCRATCH_ROOT, lab->name, NULL);

    if (fl_journal_record(lab->journal, FL_CHANGE_PATH, path, NULL, error))
        lab->scratch = fl_lab_make_folder(FL_SCRATCH_ROOT, lab->name, NULL, error);
    return lab->scratch != NULL;
}

/* In a namespace of our own, no mount can outlive the run, whatever ends it. */
static void add_device(fl_lab *lab, GError **error)
{
    g_autofree char *folder = fl_lab_make_folder(lab->scratch, "dev", NULL, error);

    if (folder && fl_mounts_leave_host(error))
        lab->device = fl_loop_device_add(lab->name, folder, lab->journal, error);
}

bool fl_lab_open(fl_lab *lab, const fl_machine *machine, unsigned controllers, bool needs_disk,
                 const char *temporary_file, GError **error)
{
    /* These two are not needed, but add metrics where they are there. */
    lab->controllers = controllers | FL_BIT(FL_PIDS) | FL_BIT(FL_IO);
    lab->journal = fl_journal_create(lab->name, error);
    bool is_journaled =
        lab->journal && fl_janitor_ensure(&lab->janitor, lab->journal, error) &&
        fl_journal_record(lab->journal, FL_CHANGE_PATH, temporary_file, NULL, error);
    if (lab->journal)
        lab->host_changes = fl_journal_end(lab->journal);
    if (!is_journaled || !make_scratch(lab, error))
        return false;
    if (needs_disk)
        add_device(lab, &lab->device_failure);
    /* This is last so that it is undone first: processes must go before their files. */
    lab->cgroup =
        fl_tenancy_claim(machine->parent, lab->name, lab->controllers, lab->journal, error);
    return lab->cgroup != NULL;
}

char *fl_lab_next_name(fl_lab *lab, const char *kind)
{
    return g_strdup_printf("faultlab-%s-%d", kind, lab->serial++);
}

char *fl_lab_make_folder(const char *parent, const char *name, const fl_user *owner, GError **error)
{
    g_autofree char *path = g_build_filename(parent, name, NULL);

    if (mkdir(path, 0700) < 0 || (!owner && chmod(path, 0711) < 0)) {
        fl_error_set_errno(error, "cannot create %s", path);
        return NULL;
    }
    if (owner)
        fl_user_give_path(owner, path);
    return g_steal_pointer(&path);
}

fl_cgroup *fl_lab_make_pen(fl_lab *lab, const char *kind, GError **error)
{
    g_autofree char *name = fl_lab_next_name(lab, kind);

    return fl_cgroup_create_pen(lab->cgroup, name, NULL, error);
}

bool fl_lab_rewind(fl_lab *lab, struct fl_journal_mark mark, GError **error)
{
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new_with_free_func(g_free);

    return fl_journal_rewind(lab->journal, mark, leftovers) ||
           fl_fail(error, "%s", (const char *)leftovers->pdata[0]);
}

void fl_lab_close(fl_lab *lab, GPtrArray *leftovers)
{
    fl_janitor_announce_end(&lab->janitor);
    g_clear_pointer(&lab->device, fl_loop_device_close);
    g_clear_pointer(&lab->spare_tmp, fl_spare_tmp_free);
    /* A journal with leftovers stays, for `clean`. */
    if (lab->journal && !fl_journal_rewind(lab->journal, lab->host_changes, leftovers))
        g_clear_pointer(&lab->journal, fl_journal_free);
}

void fl_lab_free(fl_lab *lab)
{
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new_with_free_func(g_free);

    if (lab->journal)
        fl_journal_undo(fl_journal_path(lab->journal),
                        &(struct fl_cleanup){.leftovers = leftovers});
    fl_janitor_dismiss(&lab->janitor);
    fl_journal_free(lab->journal);
    fl_run_lock_release(lab->lock);
    fl_close(&lab->signal_fd);
    cJSON_Delete(lab->abort);
    fl_cgroup_free(lab->cgroup);
    g_clear_error(&lab->device_failure);
    g_free(lab->scratch);
    g_free(lab->spare_folder);
    g_free(lab->name);
    g_free(lab);
}
