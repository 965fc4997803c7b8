#include "containers/probe.h"

#include "containers/filter.h"
#include "containers/hierarchy.h"
#include "containers/mounts.h"
#include "containers/namespaces.h"
#include "containers/private_tmp.h"
#include "lib/io.h"
#include "lib/process.h"

#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

static const double TIMEOUT_SECONDS = 30;

struct attempt {
    bool (*run)(GError **error);
};

static bool try_private_tmp(GError **error)
{
    if (!fl_mounts_isolate(error))
        return false;
    if (mount("faultlab", FL_SCRATCH_ROOT, "tmpfs", 0, NULL) < 0)
        return fl_fail_errno(error, "cannot use " FL_SCRATCH_ROOT);
    return fl_private_tmp_mount(FL_SCRATCH_ROOT, 0, error);
}

static bool try_filter(GError **error)
{
    g_autoptr(GString) program = fl_filter_compile(NULL, true, error);

    return program && fl_filter_load(program, error) >= 0;
}

static int run_in_namespaces(const void *data)
{
    const struct attempt *attempt = data;
    GError *error = NULL;
    pid_t init = fl_namespaces_fork();
    int status;

    if (init == 0)
        _exit(fl_namespaces_settle(&error) && attempt->run(&error)
                  ? EXIT_SUCCESS
                  : fl_process_answer(error->message, EXIT_FAILURE));
    if (init > 0 && waitpid(init, &status, 0) == init)
        return fl_exit_code(status);
    fl_error_set_errno(&error, "cannot create %sPID and mount namespaces",
                       geteuid() ? "user, " : "");
    return fl_process_answer(error->message, EXIT_FAILURE);
}

static bool probe(bool (*run)(GError **), const char *cure, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *answer =
        fl_process_ask(run_in_namespaces, &(struct attempt){run}, TIMEOUT_SECONDS, &failure);

    return answer || fl_unsupported(error, "%s; %s", failure->message, cure);
}

static char *cure_for_isolation(void)
{
    /* Each setting, its value when it forbids user namespaces, and one that allows them. */
    static const char *const switches[][3] = {
        {"kernel/apparmor_restrict_unprivileged_userns", "1", "0"},
        {"kernel/unprivileged_userns_clone", "0", "1"},
        {"user/max_user_namespaces", "0", "10000"},
    };

    if (geteuid() == 0)
        return g_strdup("that needs CAP_SYS_ADMIN, so add that or " FL_CURE_PRIVILEGED);
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        g_autofree char *value = fl_read_kernel_file("/proc/sys", switches[i][0]);
        g_autofree char *name = g_strdelimit(g_strdup(switches[i][0]), "/", '.');
        if (g_strcmp0(value, switches[i][1]) == 0)
            return g_strdup_printf("allow user namespaces with `sudo sysctl %s=%s`", name,
                                   switches[i][2]);
    }
    return g_strdup("allow user namespaces in the security policy that confines faultlab");
}

static char *cure_for_private_tmp(void)
{
    if (geteuid() == 0 && !fl_namespaces_has_own_users())
        return g_strdup("run `sudo modprobe overlay` on the host or, in a container, add the "
                        "capability DAC_OVERRIDE");
    g_autofree char *obstacle = fl_private_tmp_find_submount();
    return obstacle
               ? g_strdup_printf("without root, nothing may be mounted beneath it, so unmount %s",
                                 obstacle)
               : g_strdup("without root, that needs Linux 5.11 and `sudo modprobe overlay`");
}

bool fl_probe_namespaces(GError **error)
{
    g_autofree char *tmp_cure = cure_for_private_tmp();
    g_autofree char *isolation_cure = cure_for_isolation();

    return probe(fl_mounts_isolate, isolation_cure, error) &&
           probe(try_private_tmp, tmp_cure, error);
}

bool fl_probe_listener(GError **error)
{
    return probe(try_filter,
                 "node_cpus and syscalls need Linux 5.5 and no other listener above faultlab, so "
                 "run it directly on the host, or leave them out, as with "
                 "`--set container.node_cpus=null`",
                 error);
}
