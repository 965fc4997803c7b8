#include "containers/init.h"

#include "containers/exec.h"
#include "containers/filter.h"
#include "containers/kernel_file.h"
#include "containers/view.h"
#include "lib/io.h"
#include "lib/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void tell(enum fl_init_event event, int value, const char *text)
{
    struct fl_init_message message = {.event = event, .value = value, .time = fl_now()};

    g_strlcpy(message.text, text, sizeof message.text);
    send(FL_KEPT_FD, &message, sizeof message, MSG_NOSIGNAL);
}

/* Nobody answers the filter yet, so this must make no other call, not even to read the clock. */
static void hand_over(struct fl_init_handover handover)
{
    struct fl_init_message message = {.event = FL_INIT_FILTERED};
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof handover)];
    } control = {.header = {.cmsg_len = CMSG_LEN(sizeof handover),
                            .cmsg_level = SOL_SOCKET,
                            .cmsg_type = SCM_RIGHTS}};
    struct msghdr envelope = {
        .msg_iov = &(struct iovec){&message, sizeof message},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = sizeof control,
    };

    memcpy(CMSG_DATA(&control.header), &handover, sizeof handover);
    fl_filter_send(FL_KEPT_FD, &envelope);
}

/* This comes while we have privileges: later it would take no_new_privs, which disables setuid. */
static bool install_filter(const struct fl_launch *launch, GError **error)
{
    bool fakes_affinity = launch->node && launch->node->fakes_affinity;
    int setup[2];

    if (!fakes_affinity && !launch->syscall_rules)
        return true;
    if (pipe2(setup, O_CLOEXEC) < 0)
        return fl_fail_errno(error, "cannot create a pipe");
    g_autoptr(GString) program = fl_filter_compile(launch->syscall_rules, fakes_affinity, error);
    fl_auto_close int listener_fd = program ? fl_filter_load(program, error) : -1;
    if (listener_fd >= 0)
        hand_over((struct fl_init_handover){listener_fd, setup[0]});
    return listener_fd >= 0;
}

static G_NORETURN void give_up(const GError *error)
{
    tell(FL_INIT_FAILED, 0, error->message);
    _exit(EXIT_FAILURE);
}

static bool redirect_stdout(const char *path, GError **error)
{
    fl_auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);

    return (fd >= 0 && dup2(fd, STDOUT_FILENO) >= 0) ||
           fl_fail_errno(error, "cannot create %s", path);
}

/*
 * Before Linux 6.2, joining a cgroup whose parent hands on cpuset undoes `taskset`. The CPUs are
 * read first, as the filter would answer with the simulated node's.
 */
static bool enter_limits(const struct fl_launch *launch, GError **error)
{
    cpu_set_t allowed;
    bool keeps_cpus =
        launch->cgroup->version == 2 && sched_getaffinity(0, sizeof allowed, &allowed) == 0;

    if (!install_filter(launch, error) || !fl_cgroup_join(launch->cgroup, error))
        return false;
    if (keeps_cpus)
        sched_setaffinity(0, sizeof allowed, &allowed);
    return true;
}

/* Returns only on failure. */
static bool execute(const struct fl_launch *launch, const struct fl_view *view, GError **error)
{
    pid_t init = getppid();
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    /* If the host itself runs out of memory, the experiment should be the first to go. */
    fl_write_kernel_file("/proc/self", "oom_score_adj", "1000");
    tell(FL_INIT_STARTING, getpid(), "");

    if (!enter_limits(launch, error) || (launch->scratch && !fl_view_enter(launch, view, error)) ||
        !fl_user_become(launch->user, error))
        return false;
    fl_process_die_with(init);
    if (launch->stdout_path && !redirect_stdout(launch->stdout_path, error))
        return false;
    if (chdir(launch->workdir) < 0)
        return fl_fail_errno(error, "user %u cannot enter the working directory %s", getuid(),
                             launch->workdir);
    return fl_exec(launch->argv, launch->env, error);
}

/*
 * vfork() spares a copy of the runner's memory, and returns once the program is executed. Its child
 * may allocate, as init has one thread and waits.
 */
static pid_t start_program(const struct fl_launch *launch, const struct fl_view *view)
{
    GError *error = NULL;
    pid_t program = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)

    if (program == 0)
        execute(launch, view, &error); // NOLINT(clang-analyzer-unix.Vfork)
    else if (program < 0)
        fl_error_set_errno(&error, "cannot start a process");
    if (program <= 0)
        give_up(error);
    return program;
}

/* Only in a PID namespace of its own is every other process the program's. */
static void relay(pid_t program, int order)
{
    pid_t target = order / FL_INIT_SIGNALS;

    if (target == FL_CHILD_ITSELF || getpid() != 1)
        target = program;
    else if (target == FL_CHILD_AND_ALL)
        target = -1;
    kill(target, order % FL_INIT_SIGNALS);
}

/* Relays signals and reaps orphans until the program ends. Returns its exit code. */
static int supervise(pid_t program, const sigset_t *awaited)
{
    for (;;) {
        siginfo_t received;
        int status;
        if (sigwaitinfo(awaited, &received) == FL_INIT_RELAY_SIGNAL)
            relay(program, received.si_value.sival_int);
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == program)
                return fl_exit_code(status);
    }
}

/* Init stays outside the program's cgroup: it takes none of its PIDs, and no OOM kill takes it. */
void fl_init_main(const struct fl_launch *launch, int channel_fd)
{
    struct pollfd runner = {.fd = FL_KEPT_FD};
    GError *error = NULL;
    struct fl_view view = {0};
    sigset_t awaited;

    fl_process_detach_with("fl-init", launch->output_fd, channel_fd, launch->spare_tmp_fd);
    /* getppid() is 0 in a new namespace, so the channel has to tell if the runner still lives. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || poll(&runner, 1, 0) != 0)
        _exit(EXIT_FAILURE);
    if (launch->scratch && !fl_view_build(launch, &view, &error))
        give_up(error);

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, FL_INIT_RELAY_SIGNAL);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    pid_t program = start_program(launch, &view);
    tell(FL_INIT_RUNNING, 0, "");
    tell(FL_INIT_ENDED, supervise(program, &awaited), "");
    _exit(EXIT_SUCCESS);
}
