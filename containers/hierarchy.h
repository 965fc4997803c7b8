/* Where on this host faultlab may put its cgroups. */
#pragma once

#include "containers/cgroup.h"

#define FL_CURE_PRIVILEGED "start faultlab's container with `--privileged`"
#define FL_CURE_DELEGATE                                                                           \
    "add `Delegate=yes` under `[Service]` with `sudo systemctl edit user@.service`, and log in "   \
    "anew"

/* Our own cgroup, or `parent`: a path in the hierarchy, or a folder under its mount. */
fl_cgroup *fl_hierarchy_find(const char *parent, GError **error);

/* It has no folders if the process has gone, or its cgroup is out of sight. */
fl_cgroup *fl_hierarchy_find_process(pid_t pid);

/* Fails as unsupported, with the cure, unless we can make children with these controllers. */
bool fl_hierarchy_check(const fl_cgroup *parent, unsigned controllers, GError **error);
