#include "containers/overlay.h"

#include "containers/namespaces.h"
#include "lib/io.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From <linux/mount.h>, which some C libraries do not let us include beside their own header. */
enum {
    CLOSE_ON_EXEC = 1,
    SET_FLAG = 0,
    SET_STRING = 1,
    CREATE = 6,
};

char *fl_overlay_upper(const char *scratch)
{
    return g_build_filename(scratch, "upper", NULL);
}

/* A volatile overlay refuses a work folder that was used before. */
static char *make_work_folder(const struct fl_overlay *overlay, const char *upper)
{
    g_autofree char *work = g_build_filename(overlay->scratch, "work-XXXXXX", NULL);

    return g_mkdir_with_parents(upper, 0700) == 0 && chmod(upper, overlay->mode) == 0 &&
                   g_mkdtemp(work)
               ? g_steal_pointer(&work)
               : NULL;
}

static bool try_mount(const struct fl_overlay *overlay, const char *target, unsigned long flags,
                      const char *more_options)
{
    g_autofree char *upper = fl_overlay_upper(overlay->scratch);
    g_autofree char *work = make_work_folder(overlay, upper);
    /* The overlay keeps its own marks in attributes, by default in ones that only root may set. */
    const char *marks = fl_namespaces_has_own_users() ? ",userxattr" : "";

    if (!work)
        return false;
    g_autofree char *options = g_strdup_printf("lowerdir=%s,upperdir=%s,workdir=%s%s%s",
                                               overlay->lower, upper, work, marks, more_options);
    return g_mkdir_with_parents(target, 0700) == 0 &&
           mount("faultlab", target, "overlay", flags, options) == 0;
}

/*
 * On disk, what is written counts against memory only as cache, as it does in a pod. From Linux
 * 5.10, `volatile` spares the host a sync. Where scratch cannot back an overlay, memory has to.
 */
bool fl_overlay_mount(const struct fl_overlay *overlay, const char *target, unsigned long flags)
{
    return try_mount(overlay, target, flags, ",volatile") ||
           try_mount(overlay, target, flags, "") ||
           (mount("faultlab", overlay->scratch, "tmpfs", 0, "mode=700") == 0 &&
            try_mount(overlay, target, flags, ""));
}

static bool configure(int context, const char *key, const char *value)
{
    return syscall(SYS_fsconfig, context, value ? SET_STRING : SET_FLAG, key, value, 0) == 0;
}

int fl_overlay_open(const struct fl_overlay *overlay)
{
    g_autofree char *upper = fl_overlay_upper(overlay->scratch);
    g_autofree char *work = make_work_folder(overlay, upper);
    fl_auto_close int context = (int)syscall(SYS_fsopen, "overlay", CLOSE_ON_EXEC);
    bool is_created = work && context >= 0 && configure(context, "source", "faultlab") &&
                      configure(context, "lowerdir", overlay->lower) &&
                      configure(context, "upperdir", upper) &&
                      configure(context, "workdir", work) && configure(context, "volatile", NULL) &&
                      syscall(SYS_fsconfig, context, CREATE, NULL, NULL, 0) == 0;

    return is_created ? (int)syscall(SYS_fsmount, context, CLOSE_ON_EXEC, 0) : -1;
}

bool fl_overlay_show(const char *scratch, const char *folder, const char *target, GError **error)
{
    /* The options have no room for a path with a comma or a colon. */
    fl_auto_close int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    g_autofree char *lower = fl_path_of_fd(fd);
    struct stat status;

    return (fd >= 0 && fstat(fd, &status) == 0 &&
            fl_overlay_mount(
                &(struct fl_overlay){scratch, lower, (status.st_mode & ALLPERMS) | 0755}, target,
                MS_NODEV) &&
            chown(target, status.st_uid, status.st_gid) == 0) ||
           fl_fail_errno(error, "cannot mount an overlay on %s", folder);
}
