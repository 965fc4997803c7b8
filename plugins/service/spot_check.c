#include "plugins/service/spot_check.h"

#include "lib/http_syntax.h"
#include "plugins/kit/http.h"
#include "plugins/kit/listeners.h"
#include "plugins/service/tool_addresses.h"

enum scrutiny {
    FIND_HANG,
    FIND_5XX_TOO, /* For a port that may not speak HTTP, where hanging up is no failure. */
    FIND_ANY_FAILURE,
};

static bool check_url(const struct fl_server *server, const char *url, enum scrutiny scrutiny,
                      GError **error)
{
    bool has_timed_out;
    long status = fl_http_status(url, config_of(server)->load.timeout_seconds, &has_timed_out);

    if (!status && has_timed_out)
        return fl_fail(error, "the service gives no answer within load.request_timeout");
    if (!status && scrutiny == FIND_ANY_FAILURE)
        return fl_fail(error, "the service refuses or drops the connection");
    return status < 500 || scrutiny == FIND_HANG ||
           fl_fail(error, "the service answers with status %ld", status);
}

/* Any other port in the tool's arguments may be the tool's own. */
static bool is_the_services(const struct fl_server *server, int port)
{
    int pid;

    return fl_listeners_check(server->trial, port, &pid, NULL) &&
           (pid || port == g_ascii_strtoll(server->port.number, NULL, 10));
}

static bool check_root(const struct fl_server *server, bool counts_errors, GError **error)
{
    const char *probed = config_of(server)->ready.url;
    g_autofree char *ready_url = fl_expand_port(probed ? probed : "", server->port.number);
    g_autofree char *root = g_strdup_printf("http://127.0.0.1:%s/", server->port.number);
    bool speaks_http =
        g_str_has_prefix(ready_url, "http:") && fl_url_port(ready_url) == fl_url_port(root);

    if (counts_errors)
        return !speaks_http || check_url(server, root, FIND_HANG, error);
    return check_url(server, root, speaks_http ? FIND_ANY_FAILURE : FIND_5XX_TOO, error);
}

bool spot_check(const struct fl_server *server, bool counts_errors, GError **error)
{
    g_autoptr(GArray) addresses = tool_addresses(server);

    for (guint i = 0; i < addresses->len; i++) {
        const struct tool_address *address = &g_array_index(addresses, struct tool_address, i);
        if (address->url && is_the_services(server, address->port) &&
            !check_url(server, address->url, counts_errors ? FIND_HANG : FIND_ANY_FAILURE, error))
            return false;
    }
    return addresses->len > 0 || check_root(server, counts_errors, error);
}
