#include "containers/disk.h"

#include "lib/process.h"

#include <errno.h>
#include <sys/mount.h>
#include <unistd.h>

#define MKFS "/sbin/mkfs.ext4"

static const double MKFS_TIMEOUT_SECONDS = 60;

bool fl_disk_check(GError **error)
{
    return fl_loop_device_check(error) &&
           (access(MKFS, X_OK) == 0 ||
            fl_unsupported(error, "a scratch disk needs " MKFS "; run `sudo apt-get install "
                                  "e2fsprogs`"));
}

/* Discarding would give the memory back, and nothing may be left to write in the background. */
static int format(const void *node)
{
    dup2(FL_KEPT_FD, STDERR_FILENO);
    execl(MKFS, MKFS, "-q", "-F", "-b", "4096", "-m", "0", "-E",
          "nodiscard,lazy_itable_init=1,lazy_journal_init=1", (const char *)node, NULL);
    return fl_process_answer(g_strerror(errno), EXIT_FAILURE);
}

bool fl_disk_mount(const fl_loop_device *device, const char *folder, GError **error)
{
    g_autofree char *output = fl_process_ask(format, device->node, MKFS_TIMEOUT_SECONDS, error);

    if (!output)
        return fl_fail_prefix(error, "cannot format the scratch disk with " MKFS ": ");
    if (mount(device->node, folder, "ext4", MS_NOSUID | MS_NODEV, "noinit_itable") == 0)
        return true;
    if (errno == ENODEV)
        return fl_unsupported(error, "a scratch disk needs ext4; run `sudo modprobe ext4`");
    return fl_fail_errno(error, "cannot mount the scratch disk");
}

bool fl_disk_unmount(const char *folder, GError **error)
{
    return umount2(folder, MNT_DETACH) == 0 ||
           fl_fail_errno(error, "cannot unmount the scratch disk");
}
