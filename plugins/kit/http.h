/* HTTP clients for the service under test. */
#pragma once

#include "lib/error.h"

#include <curl/curl.h>

/*
 * A GET that uses no proxy, follows no redirect, and discards the body if `body` is NULL. It has no
 * timeout: at the trial's own, the runner kills the server, which ends the call.
 */
CURL *fl_http_request_new(const char *url, GString *body);

/* No certificate names loopback. Any other host must show one that the system trusts. */
void fl_http_set_trust(CURL *handle, bool is_loopback);

/* What was stored as CURLOPT_PRIVATE. */
void *fl_http_request_owner(CURL *handle);

/* The body of a 2xx answer, or NULL. */
GString *fl_http_get(const char *url, GError **error);

/* Takes lines of "Name: value", or NULL. */
struct curl_slist *fl_http_headers_new(const char *const *lines);

/* Sends the request, and frees its handle. The status is 0 if none came. */
bool fl_http_ask(CURL *handle, double timeout_seconds, long *ret_status, GError **error);

/* Whether a GET is answered with 2xx or 3xx, as a Kubernetes probe asks. */
bool fl_http_probe(const char *url, const struct curl_slist *headers, double timeout_seconds,
                   GError **error);

/* What a GET is answered with, or 0. */
long fl_http_status(const char *url, double timeout_seconds);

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
