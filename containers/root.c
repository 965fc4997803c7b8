#include "containers/root.h"

#include "containers/cgroup_view.h"
#include "containers/kernel_mounts.h"
#include "containers/mounts.h"
#include "containers/overlay.h"
#include "containers/volumes.h"
#include "lib/io.h"
#include "lib/rooted.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What Docker and containerd leave a container by default. */
static const int kept_capabilities[] = {
    CAP_AUDIT_WRITE, CAP_CHOWN,   CAP_DAC_OVERRIDE,     CAP_FOWNER,     CAP_FSETID,
    CAP_KILL,        CAP_MKNOD,   CAP_NET_BIND_SERVICE, CAP_NET_RAW,    CAP_SETFCAP,
    CAP_SETGID,      CAP_SETPCAP, CAP_SETUID,           CAP_SYS_CHROOT,
};

static bool add_account(const char *view, const char *line, GError **error)
{
    g_autofree char *folder = fl_volumes_make_folder(view, "/etc", error);
    g_autofree char *path = fl_rooted_locate(view, "/etc/passwd");
    fl_auto_close int fd =
        open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644);

    return folder && ((fd >= 0 && fl_write_all(fd, line, strlen(line))) ||
                      fl_fail_errno(error, "cannot add its user to the image's /etc/passwd"));
}

static bool add_tmp(const char *view, GError **error)
{
    g_autofree char *path = fl_rooted_locate(view, "/tmp");

    if (access(path, F_OK) == 0)
        return true;
    g_autofree char *made = fl_volumes_make_folder(view, "/tmp", error);
    return made && (chmod(made, 01777) == 0 || fl_fail_errno(error, "cannot open /tmp to all"));
}

char *fl_root_build(const struct fl_root *root, const char *scratch, const fl_cgroup *cgroup,
                    GError **error)
{
    g_autofree char *view = g_build_filename(scratch, "root", NULL);

    umask(022);
    bool is_built = fl_overlay_show(scratch, root->folder, view, error) &&
                    (!root->passwd_line || add_account(view, root->passwd_line, error)) &&
                    (!root->needs_tmp || add_tmp(view, error)) &&
                    fl_kernel_mounts_add(view, error) && fl_cgroup_view_mount(cgroup, view, error);
    return is_built ? g_steal_pointer(&view) : NULL;
}

static bool is_kept(int capability)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kept_capabilities); i++)
        if (kept_capabilities[i] == capability)
            return true;
    return false;
}

/* Executing a program as root, or one that is setuid, grants these two sets and no more. */
static bool bound_capabilities(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

    for (int capability = 0; prctl(PR_CAPBSET_READ, capability) >= 0; capability++)
        if (!is_kept(capability) && prctl(PR_CAPBSET_DROP, capability) < 0)
            return false;
    if (syscall(SYS_capget, &header, sets) < 0)
        return false;
    sets[0].inheritable = sets[1].inheritable = 0;
    return syscall(SYS_capset, &header, sets) == 0;
}

/* Through the one that it inherits, root could change the owner of the host's /dev/null. */
static bool reopen_stdin(void)
{
    fl_auto_close int fd = open("/dev/null", O_RDWR | O_CLOEXEC);

    return dup2(fd, STDIN_FILENO) >= 0;
}

bool fl_root_enter(const char *view, const fl_cgroup *cgroup, GError **error)
{
    /* As in a pod, only v2 gets a cgroup namespace. */
    if (cgroup->version == 2 && unshare(CLONE_NEWCGROUP) < 0)
        return fl_fail_errno(error, "cannot create a cgroup namespace");
    return (chdir(view) == 0 && syscall(SYS_pivot_root, ".", ".") == 0 &&
            umount2(".", MNT_DETACH) == 0 && chdir("/") == 0) ||
           fl_fail_errno(error, "cannot make the image the root folder");
}

bool fl_root_confine(const fl_user *user, GError **error)
{
    umask(022);
    return (reopen_stdin() && bound_capabilities() &&
            setgroups((size_t)user->group_count, user->groups) == 0) ||
           fl_fail_errno(error, "cannot drop root's capabilities");
}
