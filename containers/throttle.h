/* The caps on a scratch disk, as cgroup files. */
#pragma once

#include "containers/disk.h"
#include "containers/limits.h"

/* Like fl_limits_settings(). `device` is "MAJOR:MINOR". */
GArray *fl_throttle_settings(const struct fl_disk *disk, const char *device, int cgroup_version);

/* Removes a cgroup's caps. Throttled I/O sleeps through SIGKILL, so this comes before a kill. */
void fl_throttle_lift(const char *folder);
