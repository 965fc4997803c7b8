#include "plugins/service/running.h"

#include "lib/units.h"
#include "plugins/kit/http.h"
#include "plugins/service/phases.h"

#include <math.h>

#define NO_FAULT ", so it got no fault"

static const double PROBE_TIMEOUT_SECONDS = 5;
static const double PROBE_PAUSE_SECONDS = 0.05;

/* One good answer may come from a service that is flapping, or from one replica of several. */
enum {
    PROBES_IN_A_ROW = 3
};

static bool probe_with_load(const struct fl_mix_entry *request, double timeout_seconds,
                            GError **error)
{
    CURL *handle = fl_http_request_new(request->url, NULL);
    long status;

    fl_mix_apply(request, handle);
    return fl_http_ask(handle, timeout_seconds, &status, error) &&
           (fl_statuses_have(&request->expected, status) ||
            fl_fail(error, "HTTP status %ld", status));
}

static bool probe(const struct traffic *traffic, GError **error)
{
    const struct fl_ready *ready = &config_of(traffic->server)->ready;
    double timeout_seconds = CLAMP(ready->timeout_seconds, 1, PROBE_TIMEOUT_SECONDS);

    if (!ready->url)
        return probe_with_load(traffic->mix->pdata[0], timeout_seconds, error) ||
               fl_fail_prefix(error, "the load's first request ended in: ");
    struct curl_slist *headers = fl_http_headers_new(ready->headers);
    bool is_answered = fl_http_probe(ready->url, headers, timeout_seconds, error);
    curl_slist_free_all(headers);
    return is_answered || fl_fail_prefix(error, "a probe of ready.url ended in: ");
}

static bool is_healthy(const struct traffic *traffic, GError **error)
{
    for (int i = 0; i < PROBES_IN_A_ROW; i++)
        if (!probe(traffic, error))
            return false;
    return true;
}

static bool check_health(const struct traffic *traffic, const char *moment, GError **error)
{
    bool is_fit = is_healthy(traffic, error);

    traffic->server->host->number("healthy_before", is_fit);
    return is_fit || fl_fail_prefix(error, "the service was unhealthy %s" NO_FAULT "; ", moment);
}

/* A health page can be fine while the routes under load are not. */
static bool warm_up(struct traffic *traffic, GError **error)
{
    if (config_of(traffic->server)->warmup_seconds == 0)
        return true;
    if (!traffic_warm_up(traffic, error))
        return false;
    if (!(fl_timeline_error_rate(traffic->timeline, traffic->warm_from) >= 0.5))
        return check_health(traffic, "after the warm-up", error);
    traffic->server->host->number("healthy_before", false);
    return fl_fail(error, "the service failed most requests of the warm-up" NO_FAULT
                          "; cure it, or correct the load's URL or expect_status");
}

static bool await_recovery(const struct traffic *traffic, GError **error)
{
    const struct fl_host *host = traffic->server->host;
    double patience = config_of(traffic->server)->ready.timeout_seconds;
    double closed = host->now();

    for (;;) {
        g_autoptr(GError) lack = NULL;
        if (is_healthy(traffic, &lack)) {
            host->number("healthy_after", true);
            host->number("health_recovery_time", host->now() - closed);
            return true;
        }
        if (host->now() - closed >= patience) {
            g_autofree char *span = fl_format_value(patience, "seconds");
            host->number("healthy_after", false);
            return fl_fail(error,
                           "the service had not recovered %s after the window (ready.timeout), so "
                           "look at it now; %s",
                           span, lack->message);
        }
        g_usleep((gulong)(PROBE_PAUSE_SECONDS * G_USEC_PER_SEC));
    }
}

static bool go_through(struct traffic *traffic, GError **error)
{
    const struct fl_host *host = traffic->server->host;

    if (!traffic_plan(traffic, error) || !check_health(traffic, "before the trial", error) ||
        !warm_up(traffic, error))
        return false;
    host->open_window();
    bool is_measured = traffic_measure(traffic, error);
    if (is_measured)
        phases_report(traffic);
    host->close_window();
    return await_recovery(traffic, is_measured ? error : NULL) && is_measured;
}

enum fl_status running_run(const struct fl_host *host, const struct fl_trial *trial)
{
    struct fl_server server = {.host = host, .trial = trial};
    struct traffic traffic = {.server = &server};
    g_autoptr(GError) error = NULL;
    bool is_measured = go_through(&traffic, &error);

    traffic_clear(&traffic);
    return is_measured ? FL_OK : host->fail(FL_FAILED, "%s", error->message);
}
