#include "plugins/kit/closed_loop.h"

#include "lib/io.h"
#include "plugins/kit/http.h"

struct connection {
    CURL *handle;
    int requests_left;
};

struct fl_closed_loop {
    CURLM *multi;
    struct connection *all;
    int count;
    int busy_count;
    struct fl_traffic traffic;
};

fl_closed_loop *fl_closed_loop_open(const char *url, int count, int requests_each)
{
    fl_closed_loop *loop = g_new0(fl_closed_loop, 1);

    loop->multi = fl_http_multi_new();
    loop->all = g_new0(struct connection, count);
    loop->count = loop->busy_count = count;
    curl_multi_setopt(loop->multi, CURLMOPT_MAXCONNECTS, (long)count);
    for (int i = 0; i < count; i++) {
        struct connection *connection = &loop->all[i];
        *connection = (struct connection){fl_http_request_new(url, NULL), requests_each};
        curl_easy_setopt(connection->handle, CURLOPT_PRIVATE, connection);
        /* A fast server would otherwise let early connections serve the later ones' requests. */
        curl_easy_setopt(connection->handle, CURLOPT_FRESH_CONNECT, 1L);
        curl_multi_add_handle(loop->multi, connection->handle);
    }
    return loop;
}

static void finish_request(fl_closed_loop *loop, CURL *handle, CURLcode outcome)
{
    struct connection *connection = fl_http_request_owner(handle);

    loop->traffic.requests++;
    loop->traffic.errors += !fl_http_check_answer(handle, outcome, NULL);
    curl_multi_remove_handle(loop->multi, handle);
    if (--connection->requests_left == 0) {
        loop->busy_count--;
        return;
    }
    curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, 0L);
    curl_multi_add_handle(loop->multi, handle);
}

bool fl_closed_loop_step(fl_closed_loop *loop, double timeout_seconds)
{
    double deadline = fl_now() + timeout_seconds;
    int unused;

    while (loop->busy_count > 0 && fl_now() < deadline) {
        curl_multi_poll(loop->multi, NULL, 0, fl_millis_until(deadline), NULL);
        curl_multi_perform(loop->multi, &unused);
        for (const CURLMsg *done; (done = curl_multi_info_read(loop->multi, &unused));)
            finish_request(loop, done->easy_handle, done->data.result);
    }
    return loop->busy_count > 0;
}

struct fl_traffic fl_closed_loop_traffic(const fl_closed_loop *loop)
{
    return loop->traffic;
}

void fl_closed_loop_close(fl_closed_loop *loop)
{
    if (!loop)
        return;
    for (int i = 0; i < loop->count; i++) {
        curl_multi_remove_handle(loop->multi, loop->all[i].handle);
        curl_easy_cleanup(loop->all[i].handle);
    }
    curl_multi_cleanup(loop->multi);
    g_free(loop->all);
    g_free(loop);
}
