#include "plugins/service/tool_report.h"

#include "lib/result.h"
#include "lib/text.h"
#include "plugins/kit/json_report.h"
#include "plugins/kit/metric_lines.h"
#include "plugins/kit/metrics_file.h"
#include "plugins/service/spot_check.h"

#include <math.h>

tool_report tool_report_new(const struct fl_server *server)
{
    return (tool_report){
        .server = server,
        .described = cJSON_Parse(server->trial->metrics_json),
        .counts = cJSON_CreateObject(),
    };
}

void tool_report_clear(tool_report *report)
{
    cJSON_Delete(report->described);
    cJSON_Delete(report->counts);
}

static bool is_the_plugins(const cJSON *metric)
{
    static const struct fl_metric of_load[] = {FL_LOAD_METRICS};

    for (size_t i = 0; metric && i < G_N_ELEMENTS(of_load); i++)
        if (fl_streq(metric->string, of_load[i].name))
            return false;
    return fl_streq(fl_json_string(metric, "from"), "plugin");
}

static void record(const struct fl_host *host, const char *name, const cJSON *value)
{
    if (cJSON_IsString(value))
        host->text(name, value->valuestring);
    else
        host->number(name, value->valuedouble);
}

static void take(tool_report *report, const char *name, const cJSON *value)
{
    static const char *const counts[] = {"requests", "errors", "error_rate", NULL};
    const cJSON *metric = fl_json_get(report->described, name);

    if (g_strv_contains(counts, name))
        fl_json_put_copy(report->counts, name, value);
    else if (is_the_plugins(metric))
        report->usurped = metric->string;
    else
        record(report->server->host, name, value);
}

bool tool_report_read_json(tool_report *report, const GString *output, GError **error)
{
    const cJSON *metrics = report->described;
    g_autoptr(cJSON) values = fl_json_report_read(output, metrics, error);

    FL_JSON_EACH (value, values) {
        if (cJSON_IsNull(value))
            fl_server_note(report->server, "load.argv printed no JSON with a value at %s, for %s.",
                           fl_json_string(fl_json_get(metrics, value->string), "json_pointer"),
                           value->string);
        else
            take(report, value->string, value);
    }
    return values != NULL;
}

static void take_line(const char *name, const char *text, void *report)
{
    g_autoptr(cJSON) value = cJSON_CreateString(text);

    take(report, name, value);
}

bool tool_report_read_lines(tool_report *report, const GString *lines, GError **error)
{
    return fl_metric_lines_parse(lines, FL_METRICS_VARIABLE, take_line, report, error);
}

static double count_of(const tool_report *report, const char *name)
{
    const char *text = fl_json_string(report->counts, name);
    double value;

    return text && fl_parse_decimal(text, &value) ? value
                                                  : fl_json_number(report->counts, name, NAN);
}

/* The judge then refuses the trial, unless the arm expects just that. */
static bool admits_failure(const tool_report *report)
{
    double requests = count_of(report, "requests");
    double errors = count_of(report, "errors");
    double rate = fmax(errors / requests, count_of(report, "error_rate"));

    return requests == 0 || rate > FL_ERROR_RATE_MAX || (errors > 0 && isnan(rate));
}

/* The judge then treats it as any failed request. A count that missed it must meet no bound. */
static void overrule(tool_report *report, const GError *failure)
{
    fl_server_note(report->server,
                   "once load.argv has ended, %s, which that tool's counts do not show. So "
                   "error_rate is 1, as for that one request.",
                   failure->message);
    fl_json_put_number(report->counts, "error_rate", 1);
    cJSON_DeleteItemFromObjectCaseSensitive(report->counts, "errors");
}

bool tool_report_conclude(tool_report *report, GError **error)
{
    const struct fl_server *server = report->server;
    bool counts_errors =
        fl_json_get(report->counts, "errors") || fl_json_get(report->counts, "error_rate");
    g_autoptr(GError) failure = NULL;

    if (report->usurped)
        return fl_fail(
            error, "the plugin measures \"%s\" itself; have load.argv report it under another name",
            report->usurped);
    if (!counts_errors && !server->process)
        return fl_fail(error, "load.argv did not say how many of its requests failed, so quick "
                              "failures could pass for low latency; have it report error_rate, or "
                              "errors and requests");
    if (!counts_errors)
        server->host->note("load.argv reported neither errors nor error_rate, so failed requests "
                           "went uncounted, and quick failures may pass for low latency.");
    /* faultlab sends a service that it did not start nothing that the scenario does not name. */
    if (server->process && !admits_failure(report) && !spot_check(server, counts_errors, &failure))
        overrule(report, failure);
    FL_JSON_EACH (count, report->counts)
        record(server->host, count->string, count);
    return true;
}
