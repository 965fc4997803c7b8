#include "containers/janitor.h"

#include "lib/io.h"
#include "lib/process.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static G_NORETURN void keep_watch(const char *journal_path, int pipe_fd)
{
    struct fl_cleanup cleanup = {.leftovers = g_ptr_array_new_with_free_func(g_free)};
    char byte = 0;

    /* The name keeps it out of reach of `pkill faultlab`. */
    fl_process_detach("fl-janitor", -1, pipe_fd);
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    send(FL_KEPT_FD, &byte, 1, MSG_NOSIGNAL);
    if (TEMP_FAILURE_RETRY(read(FL_KEPT_FD, &byte, 1)) != 1)
        fl_journal_undo(journal_path, &cleanup);
    _exit(EXIT_SUCCESS);
}

bool fl_janitor_start(struct fl_janitor *janitor, const fl_journal *journal, GError **error)
{
    int ends[2];
    char byte;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return fl_fail_errno(error, "cannot start the janitor");
    pid_t pid = fork();
    if (pid == 0)
        keep_watch(fl_journal_path(journal), ends[1]);
    fl_close(&ends[1]);
    if (pid < 0) {
        fl_close(&ends[0]);
        return fl_fail_errno(error, "cannot start the janitor");
    }
    *janitor = (struct fl_janitor){.pid = pid, .pipe_fd = ends[0]};

    /* Until it has detached, a kill of our process group would take it too. */
    return TEMP_FAILURE_RETRY(read(janitor->pipe_fd, &byte, 1)) == 1 ||
           fl_fail(error, "the janitor died as it started");
}

void fl_janitor_dismiss(struct fl_janitor *janitor)
{
    if (!janitor->pid)
        return;
    send(janitor->pipe_fd, "", 1, MSG_NOSIGNAL);
    fl_close(&janitor->pipe_fd);
    TEMP_FAILURE_RETRY(waitpid(janitor->pid, NULL, 0));
    janitor->pid = 0;
}
