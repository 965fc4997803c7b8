#include "plugins/service/traffic.h"

#include "lib/http_syntax.h"
#include "plugins/kit/listeners.h"
#include "plugins/service/tool.h"
#include "plugins/service/tool_addresses.h"

#include <math.h>

static bool has_tool(const struct config *config)
{
    return config->tool_argv && config->tool_argv[0];
}

bool traffic_plan(struct traffic *traffic, GError **error)
{
    const struct fl_server *server = traffic->server;
    const struct config *config = config_of(server);
    struct fl_request shared = config->request;

    traffic->mix = fl_mix_new();
    traffic->timeline = fl_timeline_new(config->load.rate *
                                        (config->warmup_seconds + config->load.duration_seconds));
    traffic->oldest_sent = INFINITY;
    shared.expect_status = config->load.expect_status;
    for (const struct fl_request *const *request = config->requests; request && *request; request++)
        if (!fl_mix_add(traffic->mix, *request, &shared, &server->port, error))
            return false;
    if (!shared.url && traffic->mix->len == 0 && !has_tool(config))
        fl_server_note(server, "the service was left idle, as load has no url, requests or argv.");
    return !shared.url || fl_mix_add(traffic->mix, &shared, &shared, &server->port, error);
}

void traffic_clear(struct traffic *traffic)
{
    g_clear_pointer(&traffic->mix, g_ptr_array_unref);
    fl_timeline_free(traffic->timeline);
}

static void add_port(GArray *ports, int port)
{
    for (guint i = 0; i < ports->len; i++)
        if (g_array_index(ports, int, i) == port)
            return;
    g_array_append_val(ports, port);
}

/* `ret_pid` gets the first listener, unless it has one. */
static bool check_ports(const struct fl_trial *trial, const GArray *ports, int *ret_pid,
                        GError **error)
{
    for (guint i = 0; i < ports->len; i++) {
        int pid;
        if (!fl_listeners_check(trial, g_array_index(ports, int, i), &pid, error))
            return false;
        *ret_pid = *ret_pid ? *ret_pid : pid;
    }
    return true;
}

/* An address after "=" may be the tool's own, as for k6's outputs, unless no other is served. */
bool traffic_check_ports(const struct traffic *traffic, int *ret_pid, GError **error)
{
    const struct fl_server *server = traffic->server;
    g_autoptr(GArray) ports = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) doubtful = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) addresses = tool_addresses(server);

    for (guint i = 0; i < traffic->mix->len; i++)
        add_port(ports, fl_url_port(((const struct fl_mix_entry *)traffic->mix->pdata[i])->url));
    for (guint i = 0; i < addresses->len; i++) {
        const struct tool_address *address = &g_array_index(addresses, struct tool_address, i);
        add_port(address->is_assigned ? doubtful : ports, address->port);
    }
    add_port(ports, (int)g_ascii_strtoll(server->port.number, NULL, 10));
    *ret_pid = 0;
    if (!check_ports(server->trial, ports, ret_pid, error))
        return false;
    for (guint i = 0; !*ret_pid && i < doubtful->len; i++)
        (void)fl_listeners_check(server->trial, g_array_index(doubtful, int, i), ret_pid, NULL);
    return *ret_pid || check_ports(server->trial, doubtful, ret_pid, error);
}

static void warn_of_closed_port(const struct traffic *traffic)
{
    const struct fl_mix_entry *first = traffic->mix->len ? traffic->mix->pdata[0] : NULL;

    if (!first || !traffic->server->process || fl_port_accepts(fl_url_port(first->url)))
        return;
    g_autofree char *ports = fl_listeners_describe(traffic->server->trial);
    if (ports)
        fl_server_note(traffic->server,
                       "nothing listened where the load went. The service "
                       "listened on %s; name its port in the load's URL.",
                       ports);
}

static bool send_for(struct traffic *traffic, double seconds, bool is_warmup, GError **error)
{
    const struct fl_server *server = traffic->server;
    struct fl_load load = config_of(server)->load;

    if (traffic->mix->len == 0)
        return !fl_server_has_ended(server, seconds) || fl_fail(error, "the service has gone");
    load.duration_seconds = seconds;
    load.is_warmup = is_warmup;
    load.is_cut_short = &traffic->is_cut_short;
    load.oldest_sent = &traffic->oldest_sent;
    load.timeline = traffic->timeline;
    load.lost_connection_note =
        "Connections were lost, and no request is sent twice. If the service "
        "hangs up after each answer without saying so, add the header "
        "\"Connection: close\" to params.load.headers.";
    return fl_load_send(server->host, traffic->mix, &load, error);
}

bool traffic_warm_up(struct traffic *traffic, GError **error)
{
    const struct config *config = config_of(traffic->server);

    traffic->warm_from = traffic->server->host->now() + config->warmup_seconds / 2;
    return config->warmup_seconds == 0 ||
           (has_tool(config) ? tool_warm_up(traffic->server, error)
                             : send_for(traffic, config->warmup_seconds, true, error)) ||
           fl_fail_prefix(error, "warming up: ");
}

bool traffic_measure(struct traffic *traffic, GError **error)
{
    const struct config *config = config_of(traffic->server);

    warn_of_closed_port(traffic);
    traffic->opened = traffic->server->host->now();
    return has_tool(config) ? tool_measure(traffic->server, error)
                            : send_for(traffic, config->load.duration_seconds, false, error);
}

bool traffic_watch_service(void *data, G_GNUC_UNUSED GError **error)
{
    struct traffic *traffic = data;

    if (traffic->server->host->wait(traffic->server->process, 0))
        g_atomic_int_set(&traffic->is_cut_short, true);
    return true;
}
