/* A workload's view of the file system. Mount only inside a new mount namespace. */
#pragma once

#include "lib/error.h"

/* Where runs keep scratch files: on disk, and outside /tmp. */
#define FL_SCRATCH_ROOT "/var/tmp"

/* Moves this process to a mount namespace whose mounts the host does not see. */
bool fl_mounts_leave_host(GError **error);

/* Cuts propagation to the host, and mounts /proc for the new PID namespace. */
bool fl_mounts_isolate(GError **error);

bool fl_mounts_bind(const char *source, const char *target, GError **error);

/* Adds flags such as MS_RDONLY to one mount, and keeps those that it has. Sets errno on failure. */
bool fl_mounts_restrict(const char *mount_point, unsigned long flags);

/* Makes the file `target` read as `text`. */
bool fl_mounts_cover(const char *scratch, const char *target, const char *text, GError **error);
