#include "plugins/kit/http.h"

#include "lib/http_syntax.h"
#include "lib/io.h"

/* libcurl would do this on first use, but older versions must not do it in two threads at once. */
static void initialize_curl(void)
{
    static GMutex mutex;
    static bool is_done;

    g_mutex_lock(&mutex);
    is_done = is_done || curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    g_mutex_unlock(&mutex);
}

CURLM *fl_http_multi_new(void)
{
    initialize_curl();
    return curl_multi_init();
}

static size_t take_body(char *data, size_t size, size_t count, void *body)
{
    if (body && ((GString *)body)->len > FL_MIB)
        return 0;
    if (body)
        g_string_append_len(body, data, (gssize)(size * count));
    return size * count;
}

void fl_http_set_trust(CURL *handle, bool is_loopback)
{
    curl_easy_setopt(handle, CURLOPT_SSL_VERIFYPEER, is_loopback ? 0L : 1L);
    curl_easy_setopt(handle, CURLOPT_SSL_VERIFYHOST, is_loopback ? 0L : 2L);
}

CURL *fl_http_request_new(const char *url, GString *body)
{
    initialize_curl();
    CURL *handle = curl_easy_init();

    curl_easy_setopt(handle, CURLOPT_URL, url);
    /* http_proxy would otherwise capture even loopback. */
    curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    fl_http_set_trust(handle, url && fl_url_check_loopback(url, NULL));
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, body);
    return handle;
}

void *fl_http_request_owner(CURL *handle)
{
    char *owner = NULL;

    curl_easy_getinfo(handle, CURLINFO_PRIVATE, &owner);
    return owner;
}

bool fl_http_check_answer(CURL *handle, CURLcode outcome, GError **error)
{
    long status = 0;

    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    if (outcome != CURLE_OK)
        return fl_fail(error, "%s", curl_easy_strerror(outcome));
    return (status >= 200 && status <= 299) || fl_fail(error, "HTTP status %ld", status);
}

GString *fl_http_get(const char *url, GError **error)
{
    g_autoptr(GString) body = g_string_new(NULL);
    CURL *handle = fl_http_request_new(url, body);
    bool is_answered = fl_http_check_answer(handle, curl_easy_perform(handle), error);

    curl_easy_cleanup(handle);
    if (!is_answered)
        g_prefix_error(error, "GET %s: ", url);
    return is_answered ? g_steal_pointer(&body) : NULL;
}

struct curl_slist *fl_http_headers_new(const char *const *lines)
{
    initialize_curl();
    /* libcurl would hold a large body back until the server invites it. */
    struct curl_slist *headers = curl_slist_append(NULL, "Expect:");

    for (; lines && *lines; lines++) {
        g_autofree char *line = g_strchomp(g_strdup(*lines));
        char *colon = strchr(line, ':');
        /* To libcurl, "Name:" removes a header, and "Name;" sends it empty. */
        if (colon && !colon[1])
            *colon = ';';
        headers = curl_slist_append(headers, line);
    }
    return headers;
}

static CURLcode perform(CURL *handle, double timeout_seconds, long *ret_status)
{
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)(timeout_seconds * 1000));
    CURLcode outcome = curl_easy_perform(handle);

    *ret_status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, ret_status);
    curl_easy_cleanup(handle);
    return outcome;
}

bool fl_http_ask(CURL *handle, double timeout_seconds, long *ret_status, GError **error)
{
    CURLcode outcome = perform(handle, timeout_seconds, ret_status);

    return outcome == CURLE_OK || fl_fail(error, "%s", curl_easy_strerror(outcome));
}

bool fl_http_probe(const char *url, const struct curl_slist *headers, double timeout_seconds,
                   GError **error)
{
    CURL *handle = fl_http_request_new(url, NULL);
    long status;

    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    return fl_http_ask(handle, timeout_seconds, &status, error) &&
           ((status >= 200 && status <= 399) || fl_fail(error, "HTTP status %ld", status));
}

long fl_http_status(const char *url, double timeout_seconds, bool *ret_has_timed_out)
{
    long status;

    *ret_has_timed_out = perform(fl_http_request_new(url, NULL), timeout_seconds, &status) ==
                         CURLE_OPERATION_TIMEDOUT;
    return status;
}
