#include "containers/probe.h"

#include "containers/init.h"
#include "containers/mounts.h"
#include "lib/process.h"

#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

static const double TIMEOUT_SECONDS = 30;

static bool try_mounts(GError **error)
{
    if (!fl_mounts_isolate(error))
        return false;
    if (mount("faultlab", FL_SCRATCH_ROOT, "tmpfs", 0, NULL) < 0)
        return fl_fail_errno(error, "cannot use " FL_SCRATCH_ROOT);
    return fl_mounts_private_tmp(FL_SCRATCH_ROOT, error);
}

static int try_namespaces(G_GNUC_UNUSED const void *unused)
{
    GError *error = NULL;
    pid_t init = fl_init_fork(true);
    int status;

    if (init == 0)
        _exit(try_mounts(&error) ? EXIT_SUCCESS : fl_process_answer(error->message, EXIT_FAILURE));
    if (init > 0 && waitpid(init, &status, 0) == init)
        return fl_exit_code(status);
    fl_error_set_errno(&error, "cannot create PID and mount namespaces");
    return fl_process_answer(error->message, EXIT_FAILURE);
}

static int try_filter(G_GNUC_UNUSED const void *unused)
{
    GError *error = NULL;

    return fl_node_install_filter(&error) >= 0 ? EXIT_SUCCESS
                                               : fl_process_answer(error->message, EXIT_FAILURE);
}

static bool probe(int (*attempt)(const void *), const char *cure, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *answer = fl_process_ask(attempt, NULL, TIMEOUT_SECONDS, &failure);

    return answer || fl_unsupported(error, "%s; %s", failure->message, cure);
}

bool fl_probe_namespaces(GError **error)
{
    return probe(try_namespaces,
                 "faultlab needs CAP_SYS_ADMIN and overlayfs, so start its container with "
                 "`--privileged`, or run `sudo modprobe overlay`",
                 error);
}

bool fl_probe_node_simulation(GError **error)
{
    return probe(try_filter,
                 "node_cpus needs Linux 5.5 and no other listener above faultlab, so run it "
                 "directly on the host, or leave it out with `--set container.node_cpus=null`",
                 error);
}
