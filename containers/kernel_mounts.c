#include "containers/kernel_mounts.h"

#include "containers/mounts.h"

#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define INERT (MS_NOSUID | MS_NODEV | MS_NOEXEC)

static const struct file_system {
    const char *path;
    const char *type;
    unsigned long flags;
    const char *options;
} file_systems[] = {
    {"/proc", "proc", INERT, NULL},
    {"/sys", "sysfs", INERT | MS_RDONLY, NULL},
    {"/dev", "tmpfs", MS_NOSUID, "mode=755,size=64m"},
    {"/dev/shm", "tmpfs", INERT, "size=64m"},
    {"/dev/pts", "devpts", MS_NOSUID | MS_NOEXEC, "newinstance,ptmxmode=0666,mode=0620"},
};

static const struct device {
    const char *path;
    unsigned major;
    unsigned minor;
} devices[] = {
    {"/dev/null", 1, 3},   {"/dev/zero", 1, 5},    {"/dev/full", 1, 7},
    {"/dev/random", 1, 8}, {"/dev/urandom", 1, 9}, {"/dev/tty", 5, 0},
};

static const char *const links[][2] = {
    {"/dev/fd", "/proc/self/fd"},       {"/dev/stdin", "/proc/self/fd/0"},
    {"/dev/stdout", "/proc/self/fd/1"}, {"/dev/stderr", "/proc/self/fd/2"},
    {"/dev/ptmx", "pts/ptmx"},
};

/* User 0 needs no capability to write or read these. The lists are containerd's defaults. */
static const char *const read_only_paths[] = {"/proc/bus", "/proc/fs", "/proc/irq", "/proc/sys",
                                              "/proc/sysrq-trigger"};
static const char *const masked_paths[] = {
    "/proc/acpi",
    "/proc/asound",
    "/proc/kcore",
    "/proc/keys",
    "/proc/latency_stats",
    "/proc/sched_debug",
    "/proc/scsi",
    "/proc/timer_list",
    "/proc/timer_stats",
    "/sys/firmware",
    "/sys/devices/virtual/powercap",
};

/* Whatever else the image has in its place, such as a link, gives way. */
static bool add_file_system(const char *root, const struct file_system *each, GError **error)
{
    g_autofree char *place = g_strconcat(root, each->path, NULL);

    unlink(place);
    mkdir(place, 0755);
    return mount(each->type, place, each->type, each->flags, each->options) == 0 ||
           fl_fail_errno(error, "cannot mount the container's %s", each->path);
}

/* Each is a mount of its own, so that it still works once /dev takes no other device. */
static bool add_device(const char *root, const struct device *device, GError **error)
{
    g_autofree char *place = g_strconcat(root, device->path, NULL);

    return (mknod(place, S_IFCHR, makedev(device->major, device->minor)) == 0 &&
            chmod(place, 0666) == 0 && mount(place, place, NULL, MS_BIND, NULL) == 0) ||
           fl_fail_errno(error, "cannot make the container's %s", device->path);
}

static bool fill_dev(const char *root, GError **error)
{
    g_autofree char *folder = g_strconcat(root, "/dev", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        if (!add_device(root, &devices[i], error))
            return false;
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        g_autofree char *place = g_strconcat(root, links[i][0], NULL);
        if (symlink(links[i][1], place) < 0)
            return fl_fail_errno(error, "cannot make the container's %s", links[i][0]);
    }
    return fl_mounts_restrict(folder, MS_NODEV) ||
           fl_fail_errno(error, "cannot restrict the container's /dev");
}

static bool protect(const char *root, const char *path, bool masks, GError **error)
{
    g_autofree char *place = g_strconcat(root, path, NULL);
    g_autofree char *nothing = g_strconcat(root, "/dev/null", NULL);
    struct stat status;
    bool is_done;

    if (stat(place, &status) < 0)
        return true;
    if (!masks)
        is_done =
            mount(place, place, NULL, MS_BIND, NULL) == 0 && fl_mounts_restrict(place, MS_RDONLY);
    else if (S_ISDIR(status.st_mode))
        is_done = mount("tmpfs", place, "tmpfs", INERT | MS_RDONLY, NULL) == 0;
    else
        is_done = mount(nothing, place, NULL, MS_BIND, NULL) == 0;
    return is_done || fl_fail_errno(error, "cannot protect the container's %s", path);
}

bool fl_kernel_mounts_add(const char *root, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(file_systems); i++)
        if (!add_file_system(root, &file_systems[i], error))
            return false;
    return fill_dev(root, error) && fl_kernel_mounts_protect(root, error);
}

bool fl_kernel_mounts_protect(const char *root, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(read_only_paths); i++)
        if (!protect(root, read_only_paths[i], false, error))
            return false;
    for (size_t i = 0; i < G_N_ELEMENTS(masked_paths); i++)
        if (!protect(root, masked_paths[i], true, error))
            return false;
    return true;
}

bool fl_kernel_mounts_cover_shm(GError **error)
{
    return access("/dev/shm", F_OK) < 0 || mount("tmpfs", "/dev/shm", "tmpfs", INERT, NULL) == 0 ||
           fl_fail_errno(error, "cannot mount over /dev/shm");
}
