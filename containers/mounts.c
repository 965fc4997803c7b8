#include "containers/mounts.h"

#include "lib/io.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool cut_propagation(GError **error)
{
    return mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) == 0 ||
           fl_fail_errno(error, "cannot make mounts private");
}

bool fl_mounts_leave_host(GError **error)
{
    return unshare(CLONE_NEWNS) == 0 ? cut_propagation(error)
                                     : fl_fail_errno(error, "cannot create a mount namespace");
}

bool fl_mounts_isolate(GError **error)
{
    if (!cut_propagation(error))
        return false;
    return mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0 ||
           fl_fail_errno(error, "cannot mount /proc");
}

bool fl_mounts_bind(const char *source, const char *target, GError **error)
{
    return mount(source, target, NULL, MS_BIND, NULL) == 0 ||
           fl_fail_errno(error, "cannot mount over %s", target);
}

bool fl_mounts_restrict(const char *mount_point, unsigned long flags)
{
    struct statvfs now;

    /* statvfs() gives these flags the values that mount() takes. */
    return statvfs(mount_point, &now) == 0 &&
           mount(NULL, mount_point, NULL,
                 MS_REMOUNT | MS_BIND | flags |
                     (now.f_flag & (ST_RDONLY | ST_NOSUID | ST_NODEV | ST_NOEXEC)),
                 NULL) == 0;
}

bool fl_mounts_cover(const char *scratch, const char *target, const char *text, GError **error)
{
    g_autofree char *source = g_build_filename(scratch, strrchr(target, '/'), NULL);
    fl_auto_close int fd = open(source, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0444);

    if (fd < 0 || fchmod(fd, 0444) < 0 || !fl_write_all(fd, text, strlen(text)))
        return fl_fail_errno(error, "cannot write %s", source);
    return fl_mounts_bind(source, target, error);
}
