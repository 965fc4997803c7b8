/* Something on this host that faultlab did not start, and the cgroup that is its alone. */
#pragma once

#include "containers/cgroup.h"

#include <sys/types.h>

/* One of the first four is set. */
struct fl_target_query {
    const char *cgroup;
    const char *unit;
    const char *pod;
    pid_t pid;
    double
        pid_born; /* As fl_target_born() gave it, so that a later owner of the PID is no match. */
};

typedef struct fl_target {
    fl_cgroup *cgroup; /* Without the folders that it shares with faultlab, or a PID with others. */
    pid_t pid;         /* If it was named by one. */
} fl_target;

/* When the process started, in the kernel's ticks; NaN if there is none. */
double fl_target_born(pid_t pid);

/* `ours` is where faultlab's cgroups are. Fails as unsupported, with the cure. */
fl_target *fl_target_find(const struct fl_target_query *query, const fl_cgroup *ours,
                          GError **error);

/* Its cgroup's folder, or "PID N". */
char *fl_target_describe(const fl_target *target);

/* The PIDs of its processes, as ints. */
GArray *fl_target_processes(const fl_target *target);

void fl_target_free(fl_target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_target, fl_target_free)
