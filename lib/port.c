#include "lib/port.h"

#include "lib/io.h"
#include "lib/process.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/socket.h>

/* Below those that the kernel hands to outgoing connections, and Kubernetes to its node ports. */
enum {
    PORT_MIN = 12000,
    PORT_END = 27000,
    ATTEMPTS_MAX = 100,
    CONNECT_TIMEOUT_USEC = 200000,
};

union address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
};

/* A name that goes with its socket. Holding the port itself would keep many servers from it. */
static int lock(int number)
{
    g_autofree char *name = g_strdup_printf("faultlab-port-%d", number);

    return fl_process_hold_name(name);
}

static bool is_taken(const union address *address)
{
    fl_auto_close int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    return bind(fd, &address->any, sizeof *address) < 0 && errno == EADDRINUSE;
}

bool fl_port_reserve(fl_port *port, GError **error)
{
    for (int i = 0; i < ATTEMPTS_MAX; i++) {
        uint16_t number = (uint16_t)g_random_int_range(PORT_MIN, PORT_END);
        union address ipv4 = {.ipv4 = {.sin_family = AF_INET, .sin_port = htons(number)}};
        union address ipv6 = {.ipv6 = {.sin6_family = AF_INET6, .sin6_port = htons(number)}};
        port->lock_fd = lock(number);
        if (port->lock_fd >= 0 && !is_taken(&ipv4) && !is_taken(&ipv6)) {
            g_snprintf(port->number, sizeof port->number, "%d", number);
            return true;
        }
        fl_close(&port->lock_fd);
    }
    return fl_fail(error, "cannot find a free port from %d to %d", PORT_MIN, PORT_END - 1);
}

void fl_port_release(fl_port *port)
{
    if (port->number[0])
        fl_close(&port->lock_fd);
}

/* On loopback, only a listener with a full backlog leaves a connection in progress. */
static bool accepts(const union address *address)
{
    fl_auto_close int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval timeout = {.tv_usec = CONNECT_TIMEOUT_USEC};

    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    return connect(fd, &address->any, sizeof *address) == 0 || errno == EINPROGRESS;
}

bool fl_port_accepts(int number)
{
    uint16_t port = htons((uint16_t)number);

    return accepts(
               &(union address){.ipv4 = {AF_INET, port, .sin_addr = {htonl(INADDR_LOOPBACK)}}}) ||
           accepts(&(union address){.ipv6 = {AF_INET6, port, .sin6_addr = IN6ADDR_LOOPBACK_INIT}});
}
