/* HTTP clients for the service under test. */
#pragma once

#include "lib/error.h"

#include <curl/curl.h>

/*
 * A GET that uses no proxy, follows no redirect, and discards the body if `body` is NULL. It has no
 * timeout: at the trial's own, the runner kills the server, which ends the call.
 */
CURL *fl_http_request_new(const char *url, GString *body);

/* Every handle comes from here or from fl_http_request_new(), which set libcurl up. */
CURLM *fl_http_multi_new(void);

/* No certificate names loopback. Any other host must show one that the system trusts. */
void fl_http_set_trust(CURL *handle, bool is_loopback);

/* What was stored as CURLOPT_PRIVATE. */
void *fl_http_request_owner(CURL *handle);

/* Fails unless the finished request was answered with 2xx. */
bool fl_http_check_answer(CURL *handle, CURLcode outcome, GError **error);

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
long fl_http_status(const char *url, double timeout_seconds, bool *ret_has_timed_out);
