/* Where on this host faultlab may put its cgroups. */
#pragma once

#include "containers/cgroup.h"

/* Our own cgroup, or `parent`: a path in the hierarchy, or a folder under its mount. */
fl_cgroup *fl_hierarchy_find(const char *parent, GError **error);

/* Fails as unsupported, with the cure, unless we can make children with these controllers. */
bool fl_hierarchy_check(const fl_cgroup *parent, unsigned controllers, GError **error);

/*
 * Makes a run's own cgroup, with the controllers enabled for its children. On v2 that may mean
 * moving this process and the janitor out of the parent, into a leaf beside it.
 */
fl_cgroup *fl_hierarchy_claim(const fl_cgroup *parent, const char *name, unsigned controllers,
                              fl_journal *journal, pid_t janitor, GError **error);
