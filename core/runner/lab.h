/* What a run holds on the host, from its first change to its last undo. */
#pragma once

#include "containers/janitor.h"
#include "containers/loop_device.h"
#include "containers/private_tmp.h"
#include "containers/run_lock.h"
#include "core/plan/machine.h"
#include "core/runner/abort.h"
#include "lib/user.h"

typedef struct fl_lab {
    char *name;
    int signal_fd;
    struct fl_run_terms terms;
    cJSON *abort; /* NULL until a cause has been noticed. */
    fl_run_lock *lock;
    fl_journal *journal;
    struct fl_journal_mark host_changes; /* Where they begin in the journal. */
    struct fl_janitor janitor;
    char *scratch;
    char *spare_folder;      /* NULL, or what the last trial left as new for the next. */
    fl_spare_tmp *spare_tmp; /* Likewise. */
    bool lacks_spare_tmp;
    fl_cgroup *cgroup;
    unsigned controllers;
    fl_loop_device *device; /* Behind every scratch disk of the run. */
    GError *device_failure; /* It fails only the scenarios that have a disk. */
    int serial;
} fl_lab;

/* From here on, a signal that would end the process aborts the run in good order instead. */
fl_lab *fl_lab_new(const struct fl_run_terms *terms);

/* Waits for any other run. False on a failure, which sets `error`, or on an abort, which does not.
 */
bool fl_lab_lock(fl_lab *lab, GError **error);

/* Journals `temporary_file` too. After a failure, fl_lab_close() still undoes what was done. */
bool fl_lab_open(fl_lab *lab, const fl_machine *machine, unsigned controllers, bool needs_disk,
                 const char *temporary_file, GError **error);

/* Looks for a cause, unless it has one. */
bool fl_lab_is_aborted(fl_lab *lab);

/* Takes over a record of fl_abort_new(), or NULL. The first stands. */
void fl_lab_abort(fl_lab *lab, cJSON *record);

/* "faultlab-KIND-N", for a cgroup or a folder. */
char *fl_lab_next_name(fl_lab *lab, const char *kind);

/* A new scratch folder. Only `owner` can enter it; without one, anyone can pass through. */
char *fl_lab_make_folder(const char *parent, const char *name, const fl_user *owner,
                         GError **error);

/* What fl_cgroup_create_pen() makes, beneath the lab's own cgroup. */
fl_cgroup *fl_lab_make_pen(fl_lab *lab, const char *kind, GError **error);

/* Undoes what was journaled since the mark. What stays is tried again as the lab closes. */
bool fl_lab_rewind(fl_lab *lab, struct fl_journal_mark mark, GError **error);

/* Undoes the changes to the host, and adds a sentence to `leftovers` for each that stays. */
void fl_lab_close(fl_lab *lab, GPtrArray *leftovers);

/* Once the temporary file is no longer in use: lets the journal, the janitor and the lock go. */
void fl_lab_free(fl_lab *lab);
