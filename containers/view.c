#include "containers/view.h"

#include "containers/cgroup_view.h"
#include "containers/cpu_view.h"
#include "containers/kernel_mounts.h"
#include "containers/mounts.h"
#include "containers/namespaces.h"
#include "containers/private_tmp.h"
#include "containers/volumes.h"
#include "lib/process.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

/* The working directory comes before /tmp is covered, as its source may lie there. */
static char *build_on_host(const struct fl_launch *launch, GError **error)
{
    bool is_built =
        (!launch->workdir_source ||
         fl_mounts_bind(launch->workdir_source, launch->workdir, error)) &&
        fl_private_tmp_mount(launch->scratch, launch->spare_tmp_fd ? FL_SECOND_FD : 0, error) &&
        (!launch->has_own_ipc || fl_kernel_mounts_cover_shm(error));

    return is_built ? g_strdup("") : NULL;
}

static bool isolate(const struct fl_launch *launch, GError **error)
{
    if (!fl_namespaces_settle(error) || !fl_mounts_isolate(error))
        return false;
    /* Otherwise init would hold on to a folder of the host. */
    if (launch->root && chdir("/") < 0)
        return fl_fail_errno(error, "cannot leave the working directory");
    return !(launch->root || launch->has_own_ipc) || unshare(CLONE_NEWIPC) == 0 ||
           fl_fail_errno(error, "cannot create an IPC namespace");
}

static bool simulate(const struct fl_launch *launch, const char *view, GError **error)
{
    int online_cpus = launch->node ? launch->node->online_cpus : 0;

    return (!launch->completes_proc_cgroups ||
            fl_cgroup_view_complete(launch->scratch, view, error)) &&
           (!online_cpus || fl_cpu_view_mount(view, online_cpus, error));
}

static char *build(const struct fl_launch *launch, GError **error)
{
    if (!isolate(launch, error) || !fl_volumes_open(launch->volumes, error))
        return NULL;
    g_autofree char *view =
        launch->root ? fl_root_build(launch->root, launch->scratch, launch->cgroup, error)
                     : build_on_host(launch, error);
    if (!view || !simulate(launch, view, error) ||
        !fl_volumes_mount(launch->volumes, view, launch->root ? view : "/tmp", error))
        return NULL;
    /* As a runtime does. If it cannot be made, entering it says so. */
    if (launch->root)
        g_free(fl_volumes_make_folder(view, launch->workdir, NULL));
    return g_steal_pointer(&view);
}

static int open_namespace(pid_t owner, const char *kind)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/ns/%s", owner, kind);

    return open(path, O_RDONLY | O_CLOEXEC);
}

bool fl_view_build(const struct fl_launch *launch, struct fl_view *ret_view, GError **error)
{
    if (!launch->companion) {
        ret_view->root = build(launch, error);
        return ret_view->root != NULL;
    }
    ret_view->mount_fd = open_namespace(launch->companion, "mnt");
    ret_view->ipc_fd = open_namespace(launch->companion, "ipc");
    return (ret_view->mount_fd >= 0 && ret_view->ipc_fd >= 0) ||
           fl_fail(error, "the container to run it in has gone");
}

/* It takes a copy of the mounts, in which /proc can be that of its own PID namespace. */
static bool join_companion(const struct fl_launch *launch, const struct fl_view *view,
                           GError **error)
{
    if (setns(view->ipc_fd, CLONE_NEWIPC) < 0 || setns(view->mount_fd, CLONE_NEWNS) < 0 ||
        unshare(CLONE_NEWNS) < 0)
        return fl_fail_errno(error, "cannot enter the container");
    return fl_mounts_isolate(error) && (!launch->root || (fl_kernel_mounts_protect("", error) &&
                                                          fl_root_confine(launch->user, error)));
}

bool fl_view_enter(const struct fl_launch *launch, const struct fl_view *view, GError **error)
{
    if (launch->companion)
        return join_companion(launch, view, error);
    return launch->root ? fl_root_enter(view->root, launch->cgroup, error) &&
                              fl_root_confine(launch->user, error)
                        : fl_cgroup_view_narrow(launch->cgroup, launch->scratch, error);
}
