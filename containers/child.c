#include "containers/child.h"

#include "containers/init.h"
#include "containers/namespaces.h"
#include "lib/io.h"
#include "lib/process.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const double PATIENCE_SECONDS = 30;

static void take_attachment(fl_child *child, const struct cmsghdr *part)
{
    struct fl_init_handover handover;

    if (part->cmsg_type == SCM_CREDENTIALS) {
        memcpy(&child->pid, CMSG_DATA(part) + offsetof(struct ucred, pid), sizeof child->pid);
    } else if (part->cmsg_type == SCM_RIGHTS && part->cmsg_len == CMSG_LEN(sizeof handover)) {
        memcpy(&handover, CMSG_DATA(part), sizeof handover);
        child->listener.fd = handover.listener_fd;
        child->setup_fd = handover.setup_fd;
    }
}

static bool receive(fl_child *child, struct fl_init_message *ret_message)
{
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(struct ucred)) + CMSG_SPACE(sizeof(struct fl_init_handover))];
    } control;
    struct msghdr envelope = {
        .msg_iov = &(struct iovec){ret_message, sizeof *ret_message},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = sizeof control,
    };

    if (recvmsg(child->channel_fd, &envelope, MSG_CMSG_CLOEXEC | MSG_DONTWAIT) !=
            sizeof *ret_message ||
        envelope.msg_flags & MSG_CTRUNC)
        return false;
    if (ret_message->event == FL_INIT_STARTING) {
        child->namespace_pid = ret_message->value;
        child->started = ret_message->time;
    } else if (ret_message->event != FL_INIT_FILTERED) {
        return true;
    }
    for (struct cmsghdr *part = CMSG_FIRSTHDR(&envelope); part; part = CMSG_NXTHDR(&envelope, part))
        take_attachment(child, part);
    return true;
}

/*
 * Meanwhile, lets our own set-up calls through the filter. The pipe is looked at after a call is
 * seen to wait, so the program's first call is never taken for one of them.
 */
static void await_message(fl_child *child, int cancel_fd, double deadline)
{
    for (;;) {
        struct pollfd watched[] = {{child->setup_fd < 0 ? -1 : child->listener.fd, POLLIN, 0},
                                   {child->channel_fd, POLLIN, 0},
                                   {cancel_fd, POLLIN, 0}};
        TEMP_FAILURE_RETRY(poll(watched, G_N_ELEMENTS(watched), fl_millis_until(deadline)));
        if (!watched[0].revents)
            return;
        if (watched[0].revents & POLLIN && !fl_wait_readable(child->setup_fd, 0))
            fl_listener_serve(&child->listener, NULL);
        else
            fl_close(&child->setup_fd);
    }
}

static bool await_running(fl_child *child, const char *program, int cancel_fd, GError **error)
{
    double deadline = fl_now() + PATIENCE_SECONDS;
    struct fl_init_message message;

    do {
        await_message(child, cancel_fd, deadline);
        if (!receive(child, &message))
            return fl_fail(error, "\"%s\" did not get as far as starting", program);
        if (message.event == FL_INIT_FAILED)
            return fl_fail(error, "%s", message.text);
    } while (message.event != FL_INIT_RUNNING);
    fl_close(&child->setup_fd);
    return child->pid > 0 || fl_fail(error, "\"%s\" was killed before it started", program);
}

static bool fork_init(fl_child *child, const struct fl_launch *launch, GError **error)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
        return fl_fail_errno(error, "cannot create a socket");
    fl_auto_close int init_end = ends[1];
    child->channel_fd = ends[0];
    setsockopt(child->channel_fd, SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int));

    pid_t pid = launch->scratch ? fl_namespaces_fork() : fork();
    if (pid == 0)
        fl_init_main(launch, init_end);
    if (pid < 0)
        return fl_fail_errno(error, "cannot create a container's namespaces");
    child->init_pid = pid;
    child->init_fd = fl_pidfd_open(pid);
    return child->init_fd >= 0 || fl_fail_errno(error, "cannot watch a process");
}

fl_child *fl_child_start(const struct fl_launch *launch, int cancel_fd, GError **error)
{
    fl_child *child = g_new(fl_child, 1);

    *child = (fl_child){.init_fd = -1,
                        .channel_fd = -1,
                        .setup_fd = -1,
                        .listener = {.fd = -1, .node = launch->node}};
    if (fork_init(child, launch, error) && await_running(child, launch->argv[0], cancel_fd, error))
        return child;
    fl_child_kill(child, NULL);
    fl_child_free(child);
    return NULL;
}

void fl_child_signal(const fl_child *child, pid_t namespace_pid, int signal_number)
{
    union sigval order = {.sival_int = namespace_pid * FL_INIT_SIGNALS + signal_number};

    /* Init has not been reaped, so its PID is still its own; the program's may not be. */
    if (child->init_pid)
        sigqueue(child->init_pid, FL_INIT_RELAY_SIGNAL, order);
}

void fl_child_collect(fl_child *child)
{
    struct fl_init_message message;

    if (child->channel_fd < 0)
        return;
    /* Without a last word, init was killed, and the program with it. */
    bool was_told = receive(child, &message) && message.event == FL_INIT_ENDED;
    child->exit_code = was_told ? message.value : 128 + SIGKILL;
    child->ended = was_told ? message.time : fl_now();
    fl_close(&child->channel_fd);
}

void fl_child_begin_kill(const fl_child *child)
{
    if (child->init_pid)
        kill(child->init_pid, SIGKILL);
}

bool fl_child_kill(fl_child *child, GError **error)
{
    if (!child->init_pid)
        return true;
    fl_child_begin_kill(child);
    bool has_died =
        child->init_fd < 0 || fl_wait_readable(child->init_fd, fl_now() + PATIENCE_SECONDS);
    if (has_died)
        TEMP_FAILURE_RETRY(waitpid(child->init_pid, NULL, 0));
    child->init_pid = 0;
    fl_close(&child->init_fd);
    fl_child_collect(child);
    return has_died || fl_fail(error, "process %d survives SIGKILL", child->pid);
}

void fl_child_free(fl_child *child)
{
    if (!child)
        return;
    fl_close(&child->init_fd);
    fl_close(&child->channel_fd);
    fl_close(&child->setup_fd);
    fl_listener_close(&child->listener);
    g_free(child);
}
