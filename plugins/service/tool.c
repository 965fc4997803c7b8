#include "plugins/service/tool.h"

#include "lib/io.h"
#include "lib/text.h"
#include "plugins/kit/http.h"
#include "plugins/kit/json_report.h"
#include "plugins/kit/listeners.h"
#include "plugins/kit/metric_lines.h"
#include "plugins/kit/metrics_tail.h"
#include "plugins/kit/start.h"
#include "plugins/service/helper.h"
#include "plugins/service/tool_addresses.h"

#include <math.h>
#include <sys/stat.h>

#define STDOUT_BYTES_MAX (32 * FL_MIB)

static const double POLL_SECONDS = 0.05;
static const double SPOT_CHECK_SECONDS = 10;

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

struct report {
    const struct fl_host *host;
    const cJSON *described;
    bool has_errors;
    const char *usurped; /* A metric that is not the tool's to report. */
};

static bool take_name(struct report *report, const char *name)
{
    static const struct fl_metric of_load[] = {FL_LOAD_METRICS};
    const cJSON *metric = fl_json_get(report->described, name);

    report->has_errors |= fl_streq(name, "errors") || fl_streq(name, "error_rate");
    for (size_t i = 0; i < G_N_ELEMENTS(of_load); i++)
        if (fl_streq(name, of_load[i].name))
            return true;
    if (!fl_streq(fl_json_string(metric, "from"), "plugin"))
        return true;
    report->usurped = metric->string;
    return false;
}

static void record_text(const char *name, const char *value, void *data)
{
    struct report *report = data;

    if (take_name(report, name))
        report->host->text(name, value);
}

static bool record_json(const tool_run *run, struct report *report, GError **error)
{
    const cJSON *metrics = report->described;
    fl_auto_close int fd = fl_open_regular(run->stdout_path, error);
    g_autoptr(GString) output =
        fd < 0 ? NULL : fl_read_all(fd, "the stdout of load.argv", STDOUT_BYTES_MAX, error);
    g_autoptr(cJSON) values = output ? fl_json_report_read(output, metrics, error) : NULL;

    FL_JSON_EACH (value, values) {
        if (cJSON_IsNull(value)) {
            fl_server_note(run->server, "load.argv printed no JSON with a value at %s, for %s.",
                           fl_json_string(fl_json_get(metrics, value->string), "json_pointer"),
                           value->string);
        } else if (cJSON_IsString(value)) {
            record_text(value->string, value->valuestring, report);
        } else if (take_name(report, value->string)) {
            report->host->number(value->string, value->valuedouble);
        }
    }
    return values != NULL;
}

static bool record_lines(const tool_run *run, struct report *report, GError **error)
{
    g_autoptr(GString) lines = fl_metrics_file_read(run->metrics_variable, run->process, error);

    return lines && fl_metric_lines_parse(lines, FL_METRICS_VARIABLE, record_text, report, error);
}

static bool check_url(const char *url, GError **error)
{
    long status = fl_http_status(url, SPOT_CHECK_SECONDS);

    return status < 500 ||
           fl_fail(error,
                   "the service answers with status %ld, and load.argv did not say how many of its "
                   "requests failed; have it report error_rate, or errors and requests",
                   status);
}

static bool is_served(const struct fl_server *server, int port)
{
    int pid;

    return fl_listeners_check(server->trial, port, &pid, NULL) && pid;
}

/* Tools such as wrk time a 500 like any other answer, and exit with 0. */
static bool spot_check(const struct fl_server *server, GError **error)
{
    g_autoptr(GArray) addresses = tool_addresses(server);
    g_autofree char *root = g_strdup_printf("http://127.0.0.1:%s/", server->port.number);

    server->host->note("load.argv reported neither errors nor error_rate, so failed requests "
                       "went uncounted, and quick failures may pass for low latency.");
    for (guint i = 0; i < addresses->len; i++) {
        const struct tool_address *address = &g_array_index(addresses, struct tool_address, i);
        if (address->url && is_served(server, address->port) && !check_url(address->url, error))
            return false;
    }
    return addresses->len > 0 || check_url(root, error);
}

bool tool_measure(const struct fl_server *server, GError **error)
{
    g_autoptr(cJSON) described = cJSON_Parse(server->trial->metrics_json);
    g_auto(tool_run) run = {.server = server};

    struct report report = {.host = server->host, .described = described};
    if (!start(&run, "load", error))
        return false;
    fl_metrics_tail *tail =
        fl_metrics_tail_start(server->host, server->trial, run.metrics_variable);
    bool has_ended = follow(&run, INFINITY, error);
    fl_metrics_tail_finish(tail);
    if (!has_ended)
        return false;
    server->host->attach("load.out", run.stdout_path);
    if (!helper_check_exit(run.process, "load.argv", error) || !record_json(&run, &report, error) ||
        !record_lines(&run, &report, error))
        return false;
    if (report.usurped)
        return fl_fail(
            error, "the plugin measures \"%s\" itself; have load.argv report it under another name",
            report.usurped);
    /* faultlab sends a service that it did not start nothing that the scenario does not name. */
    if (!report.has_errors && !server->process)
        return fl_fail(error, "load.argv did not say how many of its requests failed, so quick "
                              "failures could pass for low latency; have it report error_rate, or "
                              "errors and requests");
    return report.has_errors || spot_check(server, error);
}
