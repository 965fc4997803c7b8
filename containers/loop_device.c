#include "containers/loop_device.h"

#include "lib/io.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/loop.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define CONTROL "/dev/loop-control"
#define PATH_PREFIX "/dev/loop"

/* Its last user may still be writing back, or udev may be looking at it. */
static const double PATIENCE_SECONDS = 30;

enum {
    /* Far above the numbers that the kernel hands out, and within 12 bits for partitioned loops. */
    NUMBER_MIN = 1000,
    NUMBER_MAX = 4000,
    PAUSE_USEC = 5000,
    STEP_BYTES = 16 << 20,
};

bool fl_loop_device_check(GError **error)
{
    fl_auto_close int control = open(CONTROL, O_RDWR | O_CLOEXEC);

    return control >= 0 || fl_unsupported(error,
                                          "a scratch disk needs " CONTROL " (%s); run `sudo "
                                          "modprobe loop`, or start its container with "
                                          "`--privileged`",
                                          g_strerror(errno));
}

static char *sysfs_folder(int number)
{
    return g_strdup_printf("/sys/block/loop%d", number);
}

/* The number is chosen first, because the journal has to name it before the device exists. */
static int unused_number(void)
{
    int number = g_random_int_range(NUMBER_MIN, NUMBER_MAX);

    for (;; number++) {
        g_autofree char *folder = sysfs_folder(number);
        if (access(folder, F_OK) < 0)
            return number;
    }
}

/* A container's /dev does not show devices that were added after it started. */
static bool open_node(fl_loop_device *device, int number, GError **error)
{
    g_autofree char *folder = sysfs_folder(number);
    char *minor;

    device->numbers = fl_read_kernel_file(folder, "dev");
    if (!device->numbers)
        return fl_fail_errno(error, "cannot read %s/dev", folder);
    unsigned major = (unsigned)g_ascii_strtoull(device->numbers, &minor, 10);
    dev_t id = makedev(major, (unsigned)g_ascii_strtoull(minor + 1, NULL, 10));
    device->node = g_strdup_printf("%s/loop%d", device->folder, number);
    if (mount("faultlab", device->folder, "tmpfs", MS_NOSUID, "mode=700") == 0 &&
        mknod(device->node, S_IFBLK | 0600, id) == 0)
        device->fd = open(device->node, O_RDWR | O_CLOEXEC);
    return device->fd >= 0 ||
           fl_unsupported(error,
                          "cannot open a loop device (%s); start faultlab's container with "
                          "`--privileged`",
                          g_strerror(errno));
}

static bool attach_memory(fl_loop_device *device, const char *run_name, GError **error)
{
    device->backing_fd = memfd_create(run_name, MFD_CLOEXEC);
    struct loop_config config = {.fd = device->backing_fd, .info.lo_flags = LO_FLAGS_AUTOCLEAR};

    if (device->backing_fd >= 0 && ioctl(device->fd, LOOP_CONFIGURE, &config) == 0)
        return true;
    if (errno == EINVAL)
        return fl_unsupported(error, "a scratch disk needs Linux 5.8; use a later kernel");
    return fl_fail_errno(error, "cannot set up a loop device");
}

static bool add(fl_loop_device *device, const char *run_name, fl_journal *journal, GError **error)
{
    fl_auto_close int control = open(CONTROL, O_RDWR | O_CLOEXEC);
    int number = unused_number();
    g_autofree char *path = g_strdup_printf(PATH_PREFIX "%d", number);

    if (!fl_journal_record(journal, FL_CHANGE_LOOP, path, run_name, error))
        return false;
    if (ioctl(control, LOOP_CTL_ADD, number) < 0)
        return fl_fail_errno(error, "cannot add the device %s", path);
    return open_node(device, number, error) && attach_memory(device, run_name, error);
}

fl_loop_device *fl_loop_device_add(const char *run_name, const char *folder, fl_journal *journal,
                                   GError **error)
{
    fl_loop_device *device = g_new(fl_loop_device, 1);

    *device = (fl_loop_device){.folder = g_strdup(folder), .fd = -1, .backing_fd = -1};
    if (add(device, run_name, journal, error))
        return device;
    fl_loop_device_close(device);
    return NULL;
}

/* Allocating it all now charges the memory to us, and not to whoever writes first. */
static bool allocate(int fd, int64_t size_bytes, int cancel_fd)
{
    for (int64_t done = 0; done < size_bytes; done += STEP_BYTES)
        if (fl_wait_readable(cancel_fd, 0) ||
            fallocate(fd, 0, done, MIN(STEP_BYTES, size_bytes - done)) < 0)
            return false;
    return true;
}

bool fl_loop_device_resize(fl_loop_device *device, int64_t size_bytes, int cancel_fd,
                           GError **error)
{
    fl_auto_close int claim = open(device->node, O_RDONLY | O_EXCL | O_CLOEXEC);

    if (claim < 0)
        return fl_fail(error, "the last trial's scratch disk is still in use; have the plugin "
                              "close its files there before it returns");
    if (size_bytes == device->size_bytes)
        return true;
    device->size_bytes = -1;
    if (ftruncate(device->backing_fd, 0) < 0 ||
        !allocate(device->backing_fd, size_bytes, cancel_fd) ||
        ioctl(device->fd, LOOP_SET_CAPACITY, 0) < 0)
        return fl_fail_errno(error, "cannot get the memory for the scratch disk");
    device->size_bytes = size_bytes;
    return true;
}

void fl_loop_device_close(fl_loop_device *device)
{
    if (!device)
        return;
    fl_close(&device->fd);
    fl_close(&device->backing_fd);
    umount2(device->folder, MNT_DETACH);
    g_free(device->numbers);
    g_free(device->folder);
    g_free(device->node);
    g_free(device);
}

static bool is_taken_by_another(int number, const char *run_name)
{
    g_autofree char *folder = sysfs_folder(number);
    g_autofree char *backing = fl_read_kernel_file(folder, "loop/backing_file");

    return backing && backing[0] && !strstr(backing, run_name);
}

bool fl_loop_device_remove(const char *path, const char *run_name, GError **error)
{
    double deadline = fl_now() + PATIENCE_SECONDS;
    fl_auto_close int control = open(CONTROL, O_RDWR | O_CLOEXEC);
    guint64 number;

    if (!g_str_has_prefix(path, PATH_PREFIX) ||
        !g_ascii_string_to_unsigned(path + strlen(PATH_PREFIX), 10, NUMBER_MIN, G_MAXINT, &number,
                                    NULL))
        return fl_fail(error, "%s is not a device that faultlab adds, so it stays", path);
    while (!is_taken_by_another((int)number, run_name) &&
           ioctl(control, LOOP_CTL_REMOVE, (int)number) < 0 && errno != ENODEV) {
        if (errno != EBUSY || fl_now() > deadline)
            return fl_fail_errno(error, "cannot remove the device %s", path);
        g_usleep(PAUSE_USEC);
    }
    return true;
}
