#include "containers/scope.h"

#include "containers/hierarchy.h"
#include "containers/placement.h"
#include "lib/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/xattr.h>
#include <unistd.h>

#define UNIT_PREFIX "faultlab-scope-"
/* Later systemds would expand ${...} in our arguments. Those before 254 refuse the option. */
#define KEEP_DOLLARS "--expand-environment=no"

static const double SYSTEMD_TIMEOUT_SECONDS = 60;

/* systemd stops a unit that it has not delegated when anything in it is OOM-killed. */
static bool is_in_undelegated_unit(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);

    if (g_str_has_suffix(folder, ".service") || g_str_has_suffix(folder, ".scope"))
        return getxattr(folder, "user.delegate", NULL, 0) < 0 &&
               getxattr(folder, "trusted.delegate", NULL, 0) < 0; /* Before systemd 251. */
    return !g_str_equal(parent, folder) && is_in_undelegated_unit(parent);
}

bool fl_scope_would_help(const fl_cgroup *own)
{
    unsigned wanted = FL_BASIC_CONTROLLERS | FL_BIT(FL_PIDS) |
                      (geteuid() ? 0 : FL_BIT(FL_CPUSET) | FL_BIT(FL_IO));

    return own->version == 2 && g_file_test("/run/systemd/system", G_FILE_TEST_IS_DIR) &&
           !strstr(own->folders[FL_CPUACCT], "/" UNIT_PREFIX) &&
           (!fl_hierarchy_check(own, wanted, NULL) ||
            is_in_undelegated_unit(own->folders[FL_CPUACCT]));
}

static GStrv scope_command(GStrv placement, const char *option, const char *program,
                           const char *const *arguments)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_autofree char *unit = g_strdup_printf("--unit=" UNIT_PREFIX "%08x", g_random_int());

    g_strv_builder_add_many(argv, "systemd-run", "--scope", "--quiet", "--collect", unit,
                            "--property=Delegate=yes", option, NULL);
    g_strv_builder_addv(argv, (const char **)placement);
    g_strv_builder_add_many(argv, "--", program, NULL);
    g_strv_builder_addv(argv, (const char **)arguments);
    return g_strv_builder_end(argv);
}

static int try_command(const void *argv)
{
    dup2(FL_KEPT_FD, STDERR_FILENO);
    execvp(*(char *const *)argv, argv);
    return fl_process_answer(g_strerror(errno), EXIT_FAILURE);
}

/* systemd-run exits 1 when it fails, which would read as `not_met`. So rehearse first. */
static bool rehearse(GStrv placement, const char *option, GError **error)
{
    g_auto(GStrv) command = scope_command(placement, option, "true", (const char *[]){NULL});
    g_autofree char *answer = fl_process_ask(try_command, command, SYSTEMD_TIMEOUT_SECONDS, error);

    return answer != NULL;
}

/* cron and CI agents start no login session, but the user's systemd may be running all the same. */
static void point_at_users_systemd(void)
{
    g_autofree char *folder = g_strdup_printf("/run/user/%u", geteuid());

    if (access(folder, W_OK) < 0)
        return;
    g_setenv("XDG_RUNTIME_DIR", folder, true);
    g_unsetenv("DBUS_SESSION_BUS_ADDRESS");
}

static bool explain_refusal(const GError *refusal, GError **error)
{
    if (geteuid() == 0)
        return fl_unsupported(error,
                              "systemd-run gave faultlab no cgroup of its own (%s); give it an "
                              "empty one with `--cgroup-parent FOLDER`",
                              refusal->message);
    return fl_unsupported(error,
                          "your user's systemd gave faultlab no cgroup (%s); start it with `sudo "
                          "loginctl enable-linger %u`, with dbus-user-session installed",
                          refusal->message, geteuid());
}

/*
 * Leaves an idle child in our cgroup, holding a pipe whose closing sends us SIGTERM. So whatever
 * ends the job or session that we came from still ends the run.
 */
static bool leave_tether(GError **error)
{
    pid_t self = getpid();
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;

    if (child < 0)
        return fl_fail_errno(error, "cannot start a process");
    if (child == 0) {
        fl_process_die_with(self);
        fl_process_detach("fl-tether", -1, ends[1]);
        for (;;)
            pause();
    }
    fcntl(ends[0], F_SETOWN, self);
    fcntl(ends[0], F_SETSIG, SIGTERM);
    fcntl(ends[0], F_SETFL, O_ASYNC);
    close(ends[1]);
    return true;
}

bool fl_scope_enter(const fl_cgroup *own, const char *const *argv, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    g_auto(GStrv) placement = self ? fl_placement_options(own, error) : NULL;
    g_autoptr(GError) refusal = NULL;

    if (!placement)
        return false;
    if (geteuid() != 0)
        point_at_users_systemd();
    const char *option = rehearse(placement, KEEP_DOLLARS, NULL) ? KEEP_DOLLARS : NULL;
    if (!option && !rehearse(placement, NULL, &refusal))
        return explain_refusal(refusal, error);
    if (!leave_tether(error))
        return false;
    g_auto(GStrv) command = scope_command(placement, option, self, argv + 1);
    execvp(command[0], command);
    return fl_fail_errno(error, "cannot start systemd-run");
}
