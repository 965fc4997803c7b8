#include "plugins/service/tool.h"

#include "lib/io.h"
#include "plugins/kit/metrics_tail.h"
#include "plugins/kit/start.h"
#include "plugins/service/helper.h"
#include "plugins/service/tool_report.h"

#include <math.h>
#include <sys/stat.h>

#define STDOUT_BYTES_MAX (32 * FL_MIB)

static const double POLL_SECONDS = 0.05;

typedef struct {
    const struct fl_server *server;
    char *metrics_variable;
    char *stdout_path;
    const struct fl_process *process;
} tool_run;

static void clear_run(tool_run *run)
{
    if (run->process)
        helper_end(run->server->host, run->process);
    g_free(run->metrics_variable);
    g_free(run->stdout_path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tool_run, clear_run)

static bool start(tool_run *run, const char *name, GError **error)
{
    const struct fl_server *server = run->server;

    run->stdout_path = g_strdup_printf("%s/%s.out", server->trial->trial_dir, name);
    run->metrics_variable = fl_metrics_file_create(server->trial, name, error);
    if (!run->metrics_variable)
        return false;
    struct fl_command command = {
        .name = name,
        .argv = config_of(server)->tool_argv,
        .env = (const char *[]){run->metrics_variable, NULL},
        .flags = FL_COMMAND_OUTSIDE,
        .stdout_path = run->stdout_path,
    };
    run->process = fl_start_with_port(server->host, &server->port, command);
    return run->process || fl_fail(error, "cannot start load.argv");
}

/* Until the tool has ended, or the time is up. */
static bool follow(const tool_run *run, double seconds, GError **error)
{
    const struct fl_host *host = run->server->host;
    double deadline = fl_now() + seconds;
    struct stat output;

    while (!host->wait(run->process, fmin(POLL_SECONDS, fmax(deadline - fl_now(), 0))) &&
           fl_now() < deadline) {
        if (fl_server_has_ended(run->server, 0))
            return fl_fail(error, "the service has gone");
        if (stat(run->stdout_path, &output) == 0 && (size_t)output.st_size > STDOUT_BYTES_MAX)
            return fl_fail(error, "load.argv printed over %zu MiB; have it print only a summary",
                           STDOUT_BYTES_MAX / FL_MIB);
    }
    return true;
}

bool tool_warm_up(const struct fl_server *server, GError **error)
{
    g_auto(tool_run) run = {.server = server};

    return start(&run, "warmup", error) && follow(&run, config_of(server)->warmup_seconds, error);
}

static bool read_json(const tool_run *run, tool_report *report, GError **error)
{
    fl_auto_close int fd = fl_open_regular(run->stdout_path, error);
    g_autoptr(GString) output =
        fd < 0 ? NULL : fl_read_all(fd, "the stdout of load.argv", STDOUT_BYTES_MAX, error);

    return output && tool_report_read_json(report, output, error);
}

static bool read_lines(const tool_run *run, tool_report *report, GError **error)
{
    g_autoptr(GString) lines = fl_metrics_file_read(run->metrics_variable, run->process, error);

    return lines && tool_report_read_lines(report, lines, error);
}

bool tool_measure(const struct fl_server *server, GError **error)
{
    g_auto(tool_report) report = tool_report_new(server);
    g_auto(tool_run) run = {.server = server};

    if (!start(&run, "load", error))
        return false;
    fl_metrics_tail *tail =
        fl_metrics_tail_start(server->host, server->trial, run.metrics_variable);
    bool has_ended = follow(&run, INFINITY, error);
    fl_metrics_tail_finish(tail);
    if (!has_ended)
        return false;
    server->host->attach("load.out", run.stdout_path);
    return helper_check_exit(run.process, "load.argv", error) && read_json(&run, &report, error) &&
           read_lines(&run, &report, error) && tool_report_conclude(&report, error);
}
