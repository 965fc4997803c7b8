#include "plugins/kit/attach.h"

#include "lib/io.h"
#include "lib/rooted.h"
#include "plugins/kit/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static const double LISTENER_TIMEOUT_SECONDS = 30;

enum {
    POLL_USEC = 2000
};

/* An image's /tmp may be a link, which must not be followed on the host. */
static char *locate_in_tmp(const struct fl_process *jvm, const char *stem)
{
    g_autofree char *path = g_strdup_printf("/tmp/%s%d", stem, jvm->namespace_pid);

    return fl_rooted_locate(jvm->root, path);
}

bool fl_attach_has_room(const struct fl_process *jvm)
{
    g_autofree char *folder = fl_rooted_locate(jvm->root, "/tmp");

    return access(folder, W_OK) == 0 || errno != EROFS;
}

/* The kernel cuts the name of "Signal Dispatcher" short. */
bool fl_attach_can_ask(const struct fl_process *jvm)
{
    return fl_process_has_thread(jvm->pid, "Signal Dispatch") &&
           fl_process_catches(jvm->pid, SIGQUIT);
}

/* The JVM starts to listen when it gets SIGQUIT and finds a trigger file of its own user's. */
static bool start_listener(const struct fl_process *jvm, const char *socket_path,
                           const struct stat *owner, GError **error)
{
    g_autofree char *trigger = locate_in_tmp(jvm, ".attach_pid");
    double deadline = fl_now() + LISTENER_TIMEOUT_SECONDS;

    if (access(socket_path, F_OK) == 0)
        return true;
    if (!fl_process_catches(jvm->pid, SIGQUIT))
        return fl_fail(error,
                       "the JVM does not listen, and the signal that asks it to would kill it");
    fl_auto_close int fd = open(trigger, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0 || fchown(fd, owner->st_uid, owner->st_gid) < 0 || kill(jvm->pid, SIGQUIT) < 0)
        return fl_fail_errno(error, "cannot ask the JVM to listen");
    while (access(socket_path, F_OK) < 0 && access(jvm->root, F_OK) == 0 && fl_now() < deadline)
        g_usleep(POLL_USEC);
    unlink(trigger);
    return access(socket_path, F_OK) == 0 ||
           fl_fail(error, "the JVM does not accept attachment, so faultlab cannot look inside it; "
                          "remove -XX:+DisableAttachMechanism");
}

/* JDK 8 talks only to its own user, not even to root. A child connects the shared socket as it. */
static bool connect_as(int fd, const struct sockaddr_un *address, const struct stat *owner)
{
    pid_t child = fork();
    int status = -1;

    if (child == 0)
        _exit(setgid(owner->st_gid) < 0 || setuid(owner->st_uid) < 0 ||
              connect(fd, (const struct sockaddr *)address, sizeof *address) < 0);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0;
}

static bool find_listener(const struct fl_process *jvm, struct sockaddr_un *ret_address,
                          struct stat *ret_owner, GError **error)
{
    g_autofree char *process_folder = g_strdup_printf("/proc/%d", jvm->pid);
    g_autofree char *socket_path = locate_in_tmp(jvm, ".java_pid");

    *ret_address = (struct sockaddr_un){.sun_family = AF_UNIX};
    g_strlcpy(ret_address->sun_path, socket_path, sizeof ret_address->sun_path);
    if (stat(process_folder, ret_owner) < 0)
        return fl_fail_errno(error, "cannot inspect the JVM");
    return start_listener(jvm, ret_address->sun_path, ret_owner, error);
}

bool fl_attach_listen(const struct fl_process *jvm, GError **error)
{
    return find_listener(jvm, &(struct sockaddr_un){0}, &(struct stat){0}, error);
}

/* Protocol version 1: an operation and exactly three arguments, each ended by a NUL. */
struct request {
    const char *operation;
    const char *arguments[3];
};

static bool exchange(const struct fl_process *jvm, const struct request *request,
                     GString **ret_answer, GError **error)
{
    struct sockaddr_un address;
    struct stat owner;

    if (!find_listener(jvm, &address, &owner, error))
        return false;

    const char *const fields[] = {"1", request->operation, request->arguments[0],
                                  request->arguments[1], request->arguments[2]};
    fl_auto_close int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_sent = fd >= 0 && connect_as(fd, &address, &owner);
    for (size_t i = 0; is_sent && i < G_N_ELEMENTS(fields); i++)
        is_sent = fl_write_all(fd, fields[i], strlen(fields[i]) + 1);
    if (!is_sent)
        return fl_fail(error, "cannot reach the JVM's attach socket");
    *ret_answer = fl_read_all(fd, "the JVM's answer", 64 * FL_MIB, error);
    return *ret_answer != NULL;
}

static char *ask(const struct fl_process *jvm, const struct request *request, GError **error)
{
    static const char success[] = "0\n";
    g_autoptr(GString) answer = NULL;

    if (!exchange(jvm, request, &answer, error))
        return NULL;
    if (g_str_has_prefix(answer->str, success))
        return g_strdup(answer->str + strlen(success));
    (void)fl_fail(error, "the JVM refused %s: %.200s", request->arguments[0], answer->str);
    return NULL;
}

char *fl_attach_jcmd(const struct fl_process *jvm, const char *command, GError **error)
{
    return ask(jvm, &(struct request){"jcmd", {command, "", ""}}, error);
}

bool fl_attach_load_agent(const struct fl_process *jvm, const char *jar, GError **error)
{
    g_autofree char *answer =
        ask(jvm, &(struct request){"load", {"instrument", "false", jar}}, error);

    return answer != NULL;
}
