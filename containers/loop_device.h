/* A loop device of the run's own, backed by memory, so that no disk of the host does the work. */
#pragma once

#include "containers/journal.h"

#include <stdint.h>

typedef struct fl_loop_device {
    char *numbers; /* "MAJOR:MINOR", as cgroup files take it. */
    char *folder;  /* Holds `node`, on a private tmpfs. */
    char *node;
    int fd;
    int backing_fd;
    int64_t size_bytes;
} fl_loop_device;

/* Fails as unsupported, with the cure, if the host offers no loop devices. */
bool fl_loop_device_check(GError **error);

/* The caller must be in a mount namespace of its own. `folder` is an empty one. */
fl_loop_device *fl_loop_device_add(const char *run_name, const char *folder, fl_journal *journal,
                                   GError **error);

/* Fails if a file system is still mounted from it, or once `cancel_fd` is readable. What it holds
 * afterwards is undefined. */
bool fl_loop_device_resize(fl_loop_device *device, int64_t size_bytes, int cancel_fd,
                           GError **error);

/* Lets go of it; undoing the journal then removes it. Accepts NULL. */
void fl_loop_device_close(fl_loop_device *device);

/* Removes /dev/loopN once it is free, unless someone other than that run has taken it. */
bool fl_loop_device_remove(const char *path, const char *run_name, GError **error);
