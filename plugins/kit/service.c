#include "plugins/kit/service.h"

#include "lib/io.h"
#include "plugins/kit/http.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/metric_lines.h"

#include <math.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/socket.h>

static const double READY_POLL_SECONDS = 0.01;
static const double SAMPLE_SECONDS = 0.05;
static const double STOP_GRACE_SECONDS = 10;

/* How long a server that has stopped answering gets to turn out to be dying. */
static const double DEATH_SECONDS = 1;

struct life {
    const struct fl_host *host;
    const struct fl_trial *trial;
    const struct fl_service *service;
    int port_fd;
    int port;
    const struct fl_process *server;
    double started;
};

/*
 * The socket stays bound and never listens. That keeps the kernel from handing the port to anyone
 * else, ourselves included, while a server that sets SO_REUSEADDR can still take it.
 */
static bool reserve_port(struct life *life, GError **error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;

    life->port_fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (life->port_fd < 0 || bind(life->port_fd, (struct sockaddr *)&address, size) < 0 ||
        setsockopt(life->port_fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0 ||
        getsockname(life->port_fd, (struct sockaddr *)&address, &size) < 0)
        return fl_fail_errno(error, "cannot find a free port on loopback");
    life->port = ntohs(address.sin_port);
    return true;
}

static char *url_of(const struct life *life, const char *path)
{
    return g_strdup_printf("http://127.0.0.1:%d%s", life->port, path);
}

static bool start(struct life *life)
{
    g_autofree char *port = g_strdup_printf("%d", life->port);
    g_autofree char *variable = g_strconcat("PORT=", port, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (const char *const *word = life->service->argv; *word; word++) {
        g_autoptr(GString) expanded = g_string_new(*word);
        g_string_replace(expanded, "${PORT}", port, 0);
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
    g_autofree char *url = url_of(life, life->service->ready_path);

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
    g_autofree char *url = url_of(life, life->service->load_path);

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
    static const char label[] = "\nThreads:";
    g_autofree char *folder = g_strdup_printf("/proc/%d", life->server->pid);
    g_autofree char *status = fl_read_kernel_file(folder, "status");
    const char *line = status ? strstr(status, label) : NULL;

    if (!line)
        return NAN;
    double threads = g_ascii_strtod(line + strlen(label), NULL);
    life->host->point("threads", threads);
    return threads;
}

static void apply_load(const struct life *life, fl_connections *connections)
{
    life->host->open_window();
    do
        sample_threads(life);
    while (fl_connections_step(connections, SAMPLE_SECONDS));
    life->host->close_window();

    struct fl_traffic traffic = fl_connections_traffic(connections);
    life->host->number("requests", (double)traffic.requests);
    life->host->number("errors", (double)traffic.errors);
    life->host->number("error_rate", (double)traffic.errors / (double)traffic.requests);
}

static bool read_metrics_page(const struct life *life, GError **error)
{
    g_autofree char *url = url_of(life, life->service->metrics_path);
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

static bool load_and_observe(const struct life *life, GError **error)
{
    g_autofree char *url = url_of(life, life->service->load_path);
    g_autoptr(fl_connections) connections = fl_connections_open(
        url, life->service->connections, life->service->requests_per_connection);

    apply_load(life, connections);
    return observe(life, error);
}

static enum fl_status live(struct life *life)
{
    const struct fl_host *host = life->host;
    g_autoptr(GError) error = NULL;

    if (!reserve_port(life, &error))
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
    struct life life = {.host = host, .trial = trial, .service = service, .port_fd = -1};
    enum fl_status status = live(&life);

    fl_close(&life.port_fd);
    return status;
}
