/* The limits that a cgroup inherits. No child can exceed them, whatever its own files say. */
#pragma once

#include "containers/cgroup.h"

/* Each is infinity where there is none. */
struct fl_ceiling {
    double cpus;
    double memory_bytes;
    double pids;
};

/* The tightest of the cgroup's own limits and those of its visible ancestors. */
struct fl_ceiling fl_ceiling_of(const fl_cgroup *cgroup);

/* One limit file, or infinity. A second number, as in cpu.max, is a period to divide by. */
double fl_ceiling_read(const char *folder, const char *file);
