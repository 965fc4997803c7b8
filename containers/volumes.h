/* Folders, files and tmpfs mounts that are added to a container's view. */
#pragma once

#include "lib/error.h"

#include <stdint.h>

struct fl_volume {
    const char *source; /* On the host, or NULL for a tmpfs. */
    const char *target;
    int64_t size_bytes; /* Of a tmpfs; 0 leaves it to the kernel. */
    bool is_read_only;
    bool is_noexec;
    bool is_scratch; /* Its source goes with the trial, so mount points may be made in it. */
    bool is_for_all; /* Any user must reach it, whatever the image says of the folders above. */
    int fd;          /* Only for the functions below. */
};

/* An array of them, which owns copies of their paths. They are mounted in its order. */
GArray *fl_volumes_new(void);
void fl_volumes_add(GArray *volumes, struct fl_volume volume);

/* The rest is for a new mount namespace, and takes NULL for no volumes. */

/* Holds on to the sources, before anything covers them. */
bool fl_volumes_open(GArray *volumes, GError **error);

/*
 * `root` is "" for the host's own. Missing mount points are made only on the file system of
 * `private_folder`, and in volumes that go with the trial.
 */
bool fl_volumes_mount(GArray *volumes, const char *root, const char *private_folder,
                      GError **error);

/* Makes a folder on the root's own file system, if it is missing. Returns its path on the host. */
char *fl_volumes_make_folder(const char *root, const char *path, GError **error);
