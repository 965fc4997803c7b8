#include "containers/janitor.h"

#include "containers/kill_switch.h"
#include "lib/io.h"
#include "lib/process.h"

#include <math.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const double LOOK_SECONDS = 0.1;

static const double BEAT_SECONDS = 1;

/* Patience is counted in looks, so that a pause of the whole host is not held against the runner.
 */
enum {
    PATIENCE_LOOKS = 100,
    ENDING_PATIENCE_LOOKS = 600,
    START_ATTEMPTS = 3,
};

enum word {
    WORD_NONE, /* The other end has died. */
    WORD_READY,
    WORD_PRESSING,
    WORD_CALM,
    WORD_ENDING,
    WORD_DISMISSED,
};

static void say(int fd, enum word word)
{
    send(fd, &(char){(char)word}, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static enum word hear(int fd)
{
    char byte;

    return TEMP_FAILURE_RETRY(read(fd, &byte, 1)) == 1 ? (enum word)byte : WORD_NONE;
}

static bool must_end(double deadline)
{
    g_autofree char *kill_switch = fl_kill_switch_find();

    return kill_switch || fl_now() >= deadline;
}

/* Returns the runner's last word. SIGTERM reaches it in waits where it looks at nothing else. */
static enum word supervise(int runner_fd, double deadline)
{
    enum word last = WORD_CALM;
    bool is_ending = false;
    int silent_looks = 0;
    int late_looks = 0;

    while (last != WORD_NONE && last != WORD_DISMISSED) {
        if (fl_wait_readable(FL_KEPT_FD, fl_now() + LOOK_SECONDS)) {
            last = hear(FL_KEPT_FD);
            is_ending |= last == WORD_ENDING;
            silent_looks = 0;
            continue;
        }
        silent_looks += last == WORD_PRESSING;
        late_looks = must_end(deadline) ? late_looks + 1 : 0;
        if (late_looks == 1 && !is_ending)
            fl_pidfd_signal(runner_fd, SIGTERM);
        if (silent_looks > PATIENCE_LOOKS ||
            late_looks > (is_ending ? ENDING_PATIENCE_LOOKS : PATIENCE_LOOKS))
            fl_pidfd_signal(runner_fd, SIGKILL);
    }
    return last;
}

static G_NORETURN void keep_watch(const char *journal_path, int pipe_fd, pid_t runner,
                                  double deadline)
{
    struct fl_cleanup cleanup = {.leftovers = g_ptr_array_new_with_free_func(g_free)};

    /* The name keeps it out of reach of `pkill faultlab`. */
    fl_process_detach("fl-janitor", -1, pipe_fd);
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    int runner_fd = fl_pidfd_open(runner);
    /* While the runner is still our parent, nothing else can have had its PID. */
    if (getppid() != runner)
        fl_close(&runner_fd);
    say(FL_KEPT_FD, WORD_READY);
    if (supervise(runner_fd, deadline) != WORD_DISMISSED)
        fl_journal_undo(journal_path, &cleanup);
    _exit(EXIT_SUCCESS);
}

static bool start(struct fl_janitor *janitor, const fl_journal *journal, GError **error)
{
    pid_t runner = getpid();
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return fl_fail_errno(error, "cannot start the janitor");
    pid_t pid = fork();
    if (pid == 0)
        keep_watch(fl_journal_path(journal), ends[1], runner, janitor->deadline);
    fl_close(&ends[1]);
    if (pid < 0) {
        fl_close(&ends[0]);
        return fl_fail_errno(error, "cannot start the janitor");
    }
    janitor->pid = pid;
    janitor->pipe_fd = ends[0];
    return true;
}

bool fl_janitor_ensure(struct fl_janitor *janitor, const fl_journal *journal, GError **error)
{
    if (janitor->pid && !fl_wait_readable(janitor->pipe_fd, 0))
        return true;
    for (int attempt = 0; attempt < START_ATTEMPTS; attempt++) {
        fl_janitor_dismiss(janitor);
        if (!start(janitor, journal, error))
            return false;
        /* Until it has detached, a kill of our process group would take it too. */
        if (hear(janitor->pipe_fd) == WORD_READY)
            return true;
    }
    return fl_fail(error, "the janitor keeps dying as it starts");
}

void fl_janitor_report(struct fl_janitor *janitor, bool is_pressing)
{
    if (!janitor->pid || (is_pressing ? fl_now() < janitor->next_beat : janitor->next_beat == 0))
        return;
    say(janitor->pipe_fd, is_pressing ? WORD_PRESSING : WORD_CALM);
    janitor->next_beat = is_pressing ? fl_now() + BEAT_SECONDS : 0;
}

void fl_janitor_announce_end(const struct fl_janitor *janitor)
{
    if (janitor->pid)
        say(janitor->pipe_fd, WORD_ENDING);
}

void fl_janitor_dismiss(struct fl_janitor *janitor)
{
    if (!janitor->pid)
        return;
    say(janitor->pipe_fd, WORD_DISMISSED);
    fl_close(&janitor->pipe_fd);
    TEMP_FAILURE_RETRY(waitpid(janitor->pid, NULL, 0));
    janitor->pid = 0;
    janitor->next_beat = 0;
}
