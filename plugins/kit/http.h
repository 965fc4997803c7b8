/* HTTP clients for a service on loopback. */
#pragma once

#include "lib/error.h"

/* The body of a 2xx answer, or NULL. */
GString *fl_http_get(const char *url, GError **error);

/* Keep-alive connections that each send a request whenever their last one is answered. */
typedef struct fl_connections fl_connections;

struct fl_traffic {
    long requests;
    long errors; /* Failed, or answered with anything but 2xx. */
};

fl_connections *fl_connections_open(const char *url, int count, int requests_each);

/* Works for up to the timeout. False once every request is answered; the connections stay open. */
bool fl_connections_step(fl_connections *connections, double timeout_seconds);

struct fl_traffic fl_connections_traffic(const fl_connections *connections);

void fl_connections_close(fl_connections *connections);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_connections, fl_connections_close)
