/* What /sys tells a workload of a simulated node's CPUs. */
#pragma once

#include "lib/error.h"

/* Inside a new mount namespace. `root` is "" for the host's own. */
bool fl_cpu_view_mount(const char *root, int count, GError **error);
