#include "plugins/kit/server.h"

#include "plugins/kit/processes.h"
#include "plugins/kit/start.h"

#include <signal.h>

/* How long a server that has stopped answering gets to turn out to be dying. */
static const double DEATH_SECONDS = 1;

/* After a failure, nothing is gained by waiting for a long, clean stop. */
static const double FAILED_GRACE_SECONDS = 2;

bool fl_server_has_ended(const struct fl_server *server, double seconds)
{
    if (server->process)
        return server->host->wait(server->process, seconds);
    g_usleep((gulong)(seconds * G_USEC_PER_SEC));
    return false;
}

static bool await_ready(const struct fl_server *server, const struct fl_ready *ready,
                        GError **error)
{
    double started = server->host->now();
    g_autoptr(fl_readiness) readiness =
        fl_readiness_new(server->trial, ready, &server->port, server->process);

    if (!fl_readiness_await(readiness, server->host, error))
        return fl_fail_prefix(error, "waiting for the service: ");
    server->host->number("startup_time", server->host->now() - started);
    return true;
}

/* A script without a handler would die at once, and take the server with it unasked. */
static const struct fl_process *choose_recipient(const struct fl_server *server, int signal_number)
{
    if (!server->serving || server->serving->pid == server->process->pid ||
        signal_number == SIGKILL || fl_process_catches(server->process->pid, signal_number))
        return server->process;
    server->host->note("The start script does not pass the stop signal on, so it went straight to "
                       "the service. A pod would be killed at the end of its grace instead; have "
                       "the script exec the service.");
    return server->serving;
}

static void stop(const struct fl_server *server, const struct fl_stop *how)
{
    const struct fl_host *host = server->host;
    const struct fl_process *recipient = choose_recipient(server, (int)how->signal);
    double asked = host->now();

    host->stop(recipient, (int)how->signal, how->grace_seconds);
    host->number("shutdown_time", host->now() - asked);
    bool was_killed = how->signal != SIGKILL && recipient->exit_code == 128 + SIGKILL;
    host->number("stop_killed", was_killed);
    if (was_killed)
        fl_server_note(server, "the service was killed, as it had not stopped within its grace.");
}

static enum fl_status live(struct fl_server *server, const struct fl_server_recipe *recipe)
{
    const struct fl_host *host = server->host;
    g_autoptr(GError) error = NULL;

    if (!fl_port_reserve(&server->port, &error))
        return host->fail(FL_FAILED, "%s", error->message);
    server->process = fl_start_with_port(host, &server->port, recipe->command);
    if (!server->process)
        return FL_FAILED;
    bool is_ready = await_ready(server, &recipe->ready, &error);
    bool is_measured = is_ready && recipe->drive(server, recipe->data, &error);
    if (host->wait(server->process, is_measured ? 0 : DEATH_SECONDS))
        return FL_CUT_SHORT;
    if (is_measured) {
        stop(server, &recipe->stop);
        return FL_OK;
    }
    if (is_ready)
        return host->fail(FL_FAILED, "%s", error->message);
    host->stop(server->process, (int)recipe->stop.signal, FAILED_GRACE_SECONDS);
    return host->fail(FL_FAILED, "%s. When stopped, it exited with status %d", error->message,
                      server->process->exit_code);
}

enum fl_status fl_server_run(const struct fl_host *host, const struct fl_trial *trial,
                             const struct fl_server_recipe *recipe)
{
    struct fl_server server = {.host = host, .trial = trial};
    enum fl_status status = live(&server, recipe);

    fl_port_release(&server.port);
    return status;
}
