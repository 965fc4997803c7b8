#include "lib/process.h"

#include "lib/io.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

void fl_process_detach(const char *name, int output_fd, int kept_fd)
{
    fl_process_detach_with(name, output_fd, kept_fd, 0);
}

void fl_process_detach_with(const char *name, int output_fd, int kept_fd, int second_fd)
{
    int second_copy = second_fd ? fcntl(second_fd, F_DUPFD, FL_SECOND_FD + 1) : -1;
    int nowhere = open("/dev/null", O_RDWR);
    sigset_t none;

    setsid();
    prctl(PR_SET_NAME, name);
    dup2(nowhere, STDIN_FILENO);
    dup2(output_fd < 0 ? nowhere : output_fd, STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    dup2(kept_fd, FL_KEPT_FD);
    fcntl(FL_KEPT_FD, F_SETFD, FD_CLOEXEC);
    closefrom(dup3(second_copy, FL_SECOND_FD, O_CLOEXEC) < 0 ? FL_SECOND_FD : FL_SECOND_FD + 1);

    /* Ignoring a signal first drops one that the terminal sent before setsid(). */
    static const int inherited[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGTSTP, SIGXFSZ};
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++) {
        signal(inherited[i], SIG_IGN);
        signal(inherited[i], SIG_DFL);
    }
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void fl_process_die_with(pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
}

int fl_pidfd_open(pid_t pid)
{
    return (int)syscall(SYS_pidfd_open, pid, 0);
}

void fl_pidfd_signal(int pidfd, int signal_number)
{
    syscall(SYS_pidfd_send_signal, pidfd, signal_number, NULL, 0);
}

int fl_process_hold_name(const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    g_strlcpy(address.sun_path + 1, name, sizeof address.sun_path - 1);
    if (fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) < 0)
        fl_close(&fd);
    return fd;
}

int fl_signal_named(const char *text)
{
    g_autofree char *typed = g_strstrip(g_ascii_strup(text, -1));
    const char *name = typed + (g_str_has_prefix(typed, "SIG") ? strlen("SIG") : 0);

    for (int number = 1; number <= SIGSYS; number++)
        if (g_strcmp0(sigabbrev_np(number), name) == 0 ||
            g_ascii_string_to_signed(typed, 10, number, number, NULL, NULL))
            return number;
    return 0;
}

int fl_exit_code(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

char *fl_describe_end(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return g_strdup_printf("exited with status %d", WEXITSTATUS(wait_status));
    const char *name = sigabbrev_np(WTERMSIG(wait_status));
    return g_strdup_printf("crashed with SIG%s", name ? name : "RT");
}

/* Returns false on a timeout. Either way the child and its process group are gone after it. */
static bool finish_child(pid_t child, int pidfd, double deadline, int *ret_status)
{
    bool has_ended = fl_wait_readable(pidfd, deadline);

    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child, ret_status, 0));
    return has_ended;
}

static bool ask(int (*body)(const void *), const void *data, double timeout_seconds,
                GString **ret_answer, GError **error)
{
    fl_auto_close int answer_fd = memfd_create("answer", MFD_CLOEXEC);
    pid_t parent = getpid();
    pid_t child = answer_fd < 0 ? -1 : fork();
    int status = 0;

    if (child < 0)
        return fl_fail_errno(error, "cannot start a process");
    if (child == 0) {
        fl_process_detach("fl-probe", -1, answer_fd);
        fl_process_die_with(parent);
        _exit(body(data));
    }
    fl_auto_close int pidfd = fl_pidfd_open(child);
    if (pidfd < 0) {
        fl_error_set_errno(error, "faultlab needs Linux 5.5 or later, and pidfd_open failed");
        finish_child(child, pidfd, 0, &status);
        return false;
    }
    if (!finish_child(child, pidfd, fl_now() + timeout_seconds, &status))
        return fl_fail(error, "it hung, and was ended after %g seconds", timeout_seconds);

    lseek(answer_fd, 0, SEEK_SET);
    *ret_answer = fl_read_all(answer_fd, "its answer", 4 * FL_MIB, error);
    if (!*ret_answer || status == 0)
        return *ret_answer != NULL;
    if (WIFEXITED(status) && (*ret_answer)->len > 0)
        return fl_fail(error, "%s", g_strstrip((*ret_answer)->str));
    g_autofree char *end = fl_describe_end(status);
    return fl_fail(error, "it %s", end);
}

char *fl_process_ask(int (*body)(const void *data), const void *data, double timeout_seconds,
                     GError **error)
{
    g_autoptr(GString) answer = NULL;

    return ask(body, data, timeout_seconds, &answer, error) ? g_strdup(answer->str) : NULL;
}

int fl_process_answer(const char *text, int status)
{
    return fl_write_all(FL_KEPT_FD, text, strlen(text)) ? status : EXIT_FAILURE;
}
