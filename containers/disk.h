/* The scratch disk: a fresh ext4 on the run's loop device, which the host's mounts never show. */
#pragma once

#include "containers/loop_device.h"

/* Zero means "not set". Reads and writes are each capped on their own. */
struct fl_disk {
    int64_t size_bytes;
    int64_t iops;
    int64_t bytes_per_second;
};

static inline bool fl_disk_is_capped(const struct fl_disk *disk)
{
    return disk->iops || disk->bytes_per_second;
}

/* Fails as unsupported, with the cure, if this host cannot make one. It changes nothing. */
bool fl_disk_check(GError **error);

/* Formats the whole device. `folder` is an empty one. */
bool fl_disk_mount(const fl_loop_device *device, const char *folder, GError **error);

/* The file system goes once its last user has. */
bool fl_disk_unmount(const char *folder, GError **error);
