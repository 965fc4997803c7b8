/* On v2, a login shell's cgroup is shared, so faultlab asks systemd for one of its own. */
#pragma once

#include "containers/cgroup.h"

/* Whether our cgroup will not do, and systemd can be asked for a better one. */
bool fl_scope_would_help(const fl_cgroup *own);

/* Runs this command again inside a delegated scope. Returns only if systemd refuses. */
bool fl_scope_enter(const fl_cgroup *own, const char *const *argv, GError **error);
