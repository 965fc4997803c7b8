#include "plugins/kit/service.h"

#include "lib/http_syntax.h"
#include "plugins/kit/attach.h"
#include "plugins/kit/http.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/metric_lines.h"
#include "plugins/kit/mix.h"

#include <signal.h>

static const double SAMPLE_SECONDS = 0.05;
static const double STOP_GRACE_SECONDS = 10;

struct life {
    const struct fl_service *service;
    const fl_port *status_port;
    const struct fl_server *server;
};

static char *url_of(const char *port, const char *path)
{
    return g_strdup_printf("http://127.0.0.1:%s%s", port, path);
}

static bool warm_up(const struct life *life, const char *url, GError **error)
{
    for (int i = 0; i < life->service->warmup_requests; i++) {
        g_autoptr(GString) answer = fl_http_get(url, error);
        if (!answer)
            return fl_fail_prefix(error, "warming up: ");
    }
    return true;
}

static void use_connections(const struct fl_server *server, fl_closed_loop *connections)
{
    do
        fl_usage_sample_threads(server->host, server->trial);
    while (fl_closed_loop_step(connections, SAMPLE_SECONDS));

    struct fl_traffic traffic = fl_closed_loop_traffic(connections);
    server->host->number("requests", (double)traffic.requests);
    server->host->number("errors", (double)traffic.errors);
    server->host->number("error_rate", (double)traffic.errors / (double)traffic.requests);
}

static bool send_load(const struct life *life, const char *url, GError **error)
{
    const struct fl_service *service = life->service;
    g_autoptr(GPtrArray) mix = fl_mix_new();

    g_assert(service->load);
    if (!service->routes)
        return fl_load_run(life->server->host, url, service->load, error);
    for (const char *const *name = service->routes; *name; name++) {
        g_autofree char *route = g_strconcat("http://127.0.0.1:" FL_PORT_VARIABLE "/", *name, NULL);
        struct fl_request request = {route, .expect_status = service->load->expect_status,
                                     .name = *name};
        if (!fl_mix_add(mix, &request, &request, &life->server->port, error))
            return false;
    }
    return fl_load_send(life->server->host, mix, service->load, error);
}

static bool measure(const struct life *life, const char *url, fl_closed_loop *connections,
                    GError **error)
{
    const struct fl_server *server = life->server;
    const struct fl_host *host = server->host;
    const struct fl_service *service = life->service;
    const struct fl_process *counted = service->counts_zip_opens ? server->process : NULL;
    g_autofree char *status_url = url_of(life->status_port->number, "/");

    host->open_window();
    struct fl_usage before = fl_usage_take(server->trial, counted);
    fl_watch *watch = service->diagnosis ? fl_watch_start(host, server->trial, server->process,
                                                          status_url, service->diagnosis)
                                         : NULL;
    if (connections)
        use_connections(server, connections);
    bool is_measured = connections || send_load(life, url, error);
    fl_usage_record(host, before, fl_usage_take(server->trial, counted));
    host->close_window();
    return (!watch || fl_watch_finish(watch, is_measured ? error : NULL)) && is_measured;
}

static bool read_metrics_page(const struct fl_server *server, const char *path, GError **error)
{
    g_autofree char *url = url_of(server->port.number, path);
    g_autoptr(GString) page = fl_http_get(url, error);

    return page && fl_metric_lines_record(server->host, page, url, error);
}

static bool observe_jvm(const struct fl_server *server, const char *const *options, GError **error)
{
    if (!fl_jvm_observe(server->host, server->trial, server->process, &server->port, options,
                        error))
        return false;
    g_autofree char *dump =
        fl_dumper_keep_threads(server->host, server->trial, server->process, error);
    return dump != NULL;
}

static bool observe(const struct fl_server *server, const struct fl_service *service,
                    GError **error)
{
    return fl_usage_record_threads(server->host, server->trial, error) &&
           (!service->metrics_path || read_metrics_page(server, service->metrics_path, error)) &&
           (!service->jvm_options || observe_jvm(server, service->jvm_options, error));
}

static bool drive(struct fl_server *server, void *data, GError **error)
{
    struct life *life = data;
    const struct fl_service *service = life->service;
    g_autofree char *url = url_of(server->port.number, service->load_path);
    bool attaches = service->jvm_options || service->diagnosis;

    life->server = server;
    if ((attaches && !fl_attach_listen(server->process, error)) || !warm_up(life, url, error) ||
        (service->before_window && !service->before_window(server->host, server->trial,
                                                           server->process, service->data, error)))
        return false;
    /* The connections stay open for the observation. */
    g_autoptr(fl_closed_loop) connections =
        service->load
            ? NULL
            : fl_closed_loop_open(url, service->connections, service->requests_per_connection);
    return measure(life, url, connections, error) && observe(server, service, error);
}

static GStrv expand_status_port(const char *const *words, const fl_port *port)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (; *words; words++) {
        g_autoptr(GString) expanded = g_string_new(*words);
        g_string_replace(expanded, "${STATUS_PORT}", port->number, 0);
        g_strv_builder_add(builder, expanded->str);
    }
    return g_strv_builder_end(builder);
}

enum fl_status fl_service_run(const struct fl_host *host, const struct fl_trial *trial,
                              const struct fl_service *service)
{
    g_auto(fl_port) status_port = {0};
    g_autoptr(GError) error = NULL;

    if (!fl_port_reserve(&status_port, &error))
        return host->fail(FL_FAILED, "%s", error->message);
    g_auto(GStrv) argv = expand_status_port(service->argv, &status_port);
    g_autofree char *ready_url = url_of(FL_PORT_VARIABLE, service->ready_path);
    /* In the trial's folder, a crash log or a core file goes away with the trial. */
    struct fl_server_recipe recipe = {
        .command = {"server", (const char *const *)argv, .workdir = trial->trial_dir},
        .ready.url = ready_url,
        .stop = {SIGTERM, STOP_GRACE_SECONDS},
        .drive = drive,
        .data = &(struct life){.service = service, .status_port = &status_port},
    };
    return fl_server_run(host, trial, &recipe);
}
