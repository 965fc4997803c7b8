#include "plugins/appcds/launch.h"

#include "lib/io.h"
#include "lib/process.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/start.h"

#include <signal.h>

static const double POLL_SECONDS = 0.01;

launch launch_new(const struct fl_host *host, const struct fl_trial *trial, const application *app)
{
    return (launch){.host = host, .trial = trial, .app = app};
}

void launch_clear(launch *one)
{
    fl_port_release(&one->port);
}

bool launch_command(launch *one, const char *name, GStrv argv, GError **error)
{
    const application *app = one->app;
    const char *const mounts[] = {app->first_jar_copy,
                                  app->first_jar_copy ? app->class_path->pdata[0] : NULL, NULL};

    if (!fl_port_reserve(&one->port, error))
        return false;
    struct fl_command command = {name, (const char *const *)argv, .workdir = app->workdir,
                                 .mounts = mounts};
    one->jvm = fl_start_with_port(one->host, &one->port, command);
    one->started = fl_now();
    return one->jvm || fl_fail(error, "cannot start %s", argv[0]);
}

bool launch_application(launch *one, const char *name, const char *java, GStrv options,
                        GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, java);
    g_strv_builder_addv(builder, (const char **)options);
    application_add_launch(one->app, builder);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return launch_command(one, name, argv, error);
}

static bool explain_end(const launch *one, GError **error)
{
    int status = one->jvm->exit_code;

    if (application_is_server(one->app))
        return fl_fail(error, "the JVM exited with status %d before it was ready", status);
    if (status == 128 + SIGKILL)
        return fl_fail(error, "the JVM was killed, at the timeout or the memory_limit; raise that "
                              "or, if it runs a server, add params.ready");
    return fl_fail(error, "the JVM exited with status %d, not 0", status);
}

/* Threads take turns in host->wait(), which would blur their times, so this watches the PID. */
bool launch_await(launch *one, GError **error)
{
    fl_auto_close int pidfd = fl_pidfd_open(one->jvm->pid);
    g_autoptr(fl_readiness) readiness =
        application_is_server(one->app)
            ? fl_readiness_new(one->trial, &one->app->ready, &one->port, one->jvm)
            : NULL;
    bool is_ready = false;

    while (!is_ready && pidfd >= 0 && !fl_wait_readable(pidfd, fl_now() + POLL_SECONDS))
        if (readiness && !fl_readiness_look(readiness, &is_ready, error))
            return false;
    one->startup_seconds = fl_now() - one->started;
    if (is_ready)
        return true;
    one->host->wait(one->jvm, -1);
    return (!readiness && one->jvm->exit_code == 0) || explain_end(one, error);
}

bool launch_observe(const launch *one, GError **error)
{
    return fl_jvm_observe(one->host, one->trial, one->jvm, &one->port, NULL, error);
}
