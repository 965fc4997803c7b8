#include "core/runner/abort.h"

#include "containers/kill_switch.h"
#include "lib/io.h"
#include "lib/units.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

int fl_abort_catch_signals(void)
{
    struct sigaction hangup;
    sigset_t aborting;

    sigemptyset(&aborting);
    sigaddset(&aborting, SIGINT);
    sigaddset(&aborting, SIGTERM);
    sigaddset(&aborting, SIGQUIT);
    /* Under nohup, a lost terminal is no reason to stop. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&aborting, SIGHUP);
    sigprocmask(SIG_BLOCK, &aborting, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* A suspended runner would leave its workload running with no deadline. */
    signal(SIGTSTP, SIG_IGN);
    return signalfd(-1, &aborting, SFD_CLOEXEC | SFD_NONBLOCK);
}

cJSON *fl_abort_new(const char *cause, const char *format, ...)
{
    cJSON *record = cJSON_CreateObject();
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fl_json_put_text(record, "cause", cause);
    fl_json_put_text(record, "message", message);
    return record;
}

/* The janitor sends a signal for the other two, so they come before it in the blame. */
cJSON *fl_abort_look(int signal_fd, const struct fl_run_terms *terms)
{
    struct signalfd_siginfo received;
    bool is_signalled = read(signal_fd, &received, sizeof received) > 0;
    g_autofree char *kill_switch = fl_kill_switch_find();

    if (kill_switch)
        return fl_abort_new("kill_switch",
                            "`faultlab stop` has turned the kill switch on (%s); `faultlab resume` "
                            "lets runs start again",
                            kill_switch);
    if (fl_now() >= terms->deadline) {
        g_autofree char *span = fl_format_span(terms->deadline_seconds);
        return fl_abort_new("deadline",
                            "the run reached its --deadline of %s; raise that, or run less", span);
    }
    return is_signalled ? fl_abort_new("signal", "SIG%s ended the run",
                                       sigabbrev_np((int)received.ssi_signo))
                        : NULL;
}
