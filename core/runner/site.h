/* Where a trial takes place: its cgroups, its scratch folder and its scratch disk. */
#pragma once

#include "containers/limits.h"
#include "core/runner/scratch.h"

struct fl_site {
    struct fl_scratch scratch;
    /* In a scenario with neighbors or a disk, the parent of every container. Otherwise NULL. */
    fl_cgroup *node;
    const char *shared_io_folder; /* The node's, if its containers have none of their own. */
    fl_cgroup *container;
    char *disk;     /* Where the scratch disk is mounted, or NULL. */
    char *disk_dir; /* The workload's folder on it. */
};

/* `read_back` gets the limits. After a failure, fl_site_remove() still undoes what was done. */
bool fl_site_build(struct fl_site *site, fl_lab *lab, const fl_plan *plan,
                   const struct fl_planned_arm *arm, cJSON *read_back, GError **error);

/* A container beside the workload's. It goes with the site; the caller frees the struct. */
fl_cgroup *fl_site_add_container(const struct fl_site *site, fl_lab *lab, const char *kind,
                                 const struct fl_limits *limits, GError **error);

/* Throttled I/O sleeps through SIGKILL, so this comes before any kill that is waited for. */
void fl_site_lift_caps(const struct fl_site *site);

bool fl_site_remove(struct fl_site *site, fl_lab *lab, GError **error);

void fl_site_clear(struct fl_site *site);
