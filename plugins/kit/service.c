#include "plugins/kit/service.h"

#include "lib/io.h"
#include "plugins/kit/http.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/metric_lines.h"
#include "plugins/kit/usage.h"

#include <math.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/socket.h>

static const double READY_POLL_SECONDS = 0.01;
static const double SAMPLE_SECONDS = 0.05;
static const double STOP_GRACE_SECONDS = 10;

/* How long a server that has stopped answering gets to turn out to be dying. */
static const double DEATH_SECONDS = 1;

struct port {
    int fd;
    char number[8];
};

struct life {
    const struct fl_host *host;
    const struct fl_trial *trial;
    const struct fl_service *service;
    struct port port;
    struct port status_port;
    const struct fl_process *server;
    double started;
};

/*
 * The socket stays bound and never listens. That keeps the kernel from handing the port to anyone
 * else, ourselves included, while a server that sets SO_REUSEADDR can still take it.
 */
static bool reserve_port(struct port *port, GError **error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;

    port->fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (port->fd < 0 || bind(port->fd, (struct sockaddr *)&address, size) < 0 ||
        setsockopt(port->fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0 ||
        getsockname(port->fd, (struct sockaddr *)&address, &size) < 0)
        return fl_fail_errno(error, "cannot find a free port on loopback");
    g_snprintf(port->number, sizeof port->number, "%d", ntohs(address.sin_port));
    return true;
}

static char *url_of(const struct port *port, const char *path)
{
    return g_strdup_printf("http://127.0.0.1:%s%s", port->number, path);
}

static bool start(struct life *life)
{
    g_autofree char *variable = g_strconcat("PORT=", life->port.number, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (const char *const *word = life->service->argv; *word; word++) {
        g_autoptr(GString) expanded = g_string_new(*word);
        g_string_replace(expanded, "${PORT}", life->port.number, 0);
        g_string_replace(expanded, "${STATUS_PORT}", life->status_port.number, 0);
        g_strv_builder_add(builder, expanded->str);
    }
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    /* In the trial's folder, a crash log or a core file goes away with the trial. */
    life->server = life->host->start(&(struct fl_command){
        .name = "server",
        .argv = (const char *const *)argv,
        .env = (const char *[]){variable, NULL},
        .workdir = life->trial->trial_dir,
    });
    life->started = life->host->now();
    return life->server != NULL;
}

static bool await_ready(const struct life *life, GError **error)
{
    g_autofree char *url = url_of(&life->port, life->service->ready_path);

    do {
        g_autoptr(GString) answer = fl_http_get(url, NULL);
        if (answer) {
            life->host->number("startup_time", life->host->now() - life->started);
            return true;
        }
    } while (!life->host->wait(life->server, READY_POLL_SECONDS));
    return fl_fail(error, "the server never got ready");
}

static bool warm_up(const struct life *life, GError **error)
{
    g_autofree char *url = url_of(&life->port, life->service->load_path);

    for (int i = 0; i < life->service->warmup_requests; i++) {
        g_autoptr(GString) answer = fl_http_get(url, error);
        if (!answer)
            return fl_fail_prefix(error, "warming up: ");
    }
    return true;
}

/* NaN if the process has gone. */
static double sample_threads(const struct life *life)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d", life->server->pid);
    double threads = fl_read_kernel_number(folder, "status", "Threads:");

    if (!isnan(threads))
        life->host->point("threads", threads);
    return threads;
}

static void use_connections(const struct life *life, fl_connections *connections)
{
    do
        sample_threads(life);
    while (fl_connections_step(connections, SAMPLE_SECONDS));

    struct fl_traffic traffic = fl_connections_traffic(connections);
    life->host->number("requests", (double)traffic.requests);
    life->host->number("errors", (double)traffic.errors);
    life->host->number("error_rate", (double)traffic.errors / (double)traffic.requests);
}

static bool measure(const struct life *life, const char *url, fl_connections *connections,
                    GError **error)
{
    const struct fl_host *host = life->host;
    const struct fl_service *service = life->service;
    g_autofree char *status_url = url_of(&life->status_port, "/");

    host->open_window();
    struct fl_usage before = fl_usage_take(life->server, service->counts_zip_opens);
    fl_watch *watch = service->diagnosis ? fl_watch_start(host, life->trial, life->server,
                                                          status_url, service->diagnosis)
                                         : NULL;
    if (connections)
        use_connections(life, connections);
    bool is_measured = connections || fl_load_run(host, url, service->load, error);
    fl_usage_record(host, before, fl_usage_take(life->server, service->counts_zip_opens));
    host->close_window();
    return (!watch || fl_watch_finish(watch, is_measured ? error : NULL)) && is_measured;
}

static bool read_metrics_page(const struct life *life, GError **error)
{
    g_autofree char *url = url_of(&life->port, life->service->metrics_path);
    g_autoptr(GString) page = fl_http_get(url, error);

    return page && fl_metric_lines_parse(page, url, life->host->text, error);
}

/* Attaching adds a thread, so it comes after they are counted. */
static bool observe(const struct life *life, GError **error)
{
    const struct fl_service *service = life->service;
    double threads = sample_threads(life);

    if (isnan(threads))
        return fl_fail(error, "the server has gone");
    life->host->number("threads", threads);
    return (!service->metrics_path || read_metrics_page(life, error)) &&
           (!service->jvm_options ||
            fl_jvm_observe(life->host, life->trial, life->server, service->jvm_options, error));
}

/* The connections stay open for the observation. */
static bool load_and_observe(const struct life *life, GError **error)
{
    const struct fl_service *service = life->service;
    g_autofree char *url = url_of(&life->port, service->load_path);
    g_autoptr(fl_connections) connections =
        service->load
            ? NULL
            : fl_connections_open(url, service->connections, service->requests_per_connection);

    return (!service->before_window ||
            service->before_window(life->host, life->trial, life->server, service->data, error)) &&
           measure(life, url, connections, error) && observe(life, error);
}

static enum fl_status live(struct life *life)
{
    const struct fl_host *host = life->host;
    g_autoptr(GError) error = NULL;

    if (!reserve_port(&life->port, &error) || !reserve_port(&life->status_port, &error))
        return host->fail(FL_FAILED, "%s", error->message);
    if (!start(life))
        return FL_FAILED;
    bool is_measured =
        await_ready(life, &error) && warm_up(life, &error) && load_and_observe(life, &error);
    if (host->wait(life->server, is_measured ? 0 : DEATH_SECONDS))
        return FL_CUT_SHORT;
    if (!is_measured)
        return host->fail(FL_FAILED, "%s", error->message);
    host->stop(life->server, SIGTERM, STOP_GRACE_SECONDS);
    return FL_OK;
}

enum fl_status fl_service_run(const struct fl_host *host, const struct fl_trial *trial,
                              const struct fl_service *service)
{
    struct life life = {
        .host = host, .trial = trial, .service = service, .port.fd = -1, .status_port.fd = -1};
    enum fl_status status = live(&life);

    fl_close(&life.port.fd);
    fl_close(&life.status_port.fd);
    return status;
}
