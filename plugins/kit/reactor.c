#include "plugins/kit/reactor.h"

#include "lib/io.h"
#include "plugins/kit/http.h"

#include <errno.h>
#include <math.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

enum {
    HANDLES_PER_LANE = 64,
    EVENTS_PER_STEP = 64,
};

/* A socket's key holds its lane's index above its descriptor. */
static const uint64_t TIMER_KEY = UINT64_MAX;

struct fl_lane {
    fl_reactor *reactor;
    guint index;
    CURLM *multi;
    double timer_due;
};

struct fl_reactor {
    fl_reactor_done on_done;
    int epoll_fd;
    int timer_fd;
    double armed_for;
    GPtrArray *lanes;
    guint handle_count;
    GError *failure; /* The first, kept for the next step: libcurl's callbacks cannot return it. */
};

static int watch_socket(G_GNUC_UNUSED CURL *handle, curl_socket_t fd, int wanted, void *data,
                        void *is_watched)
{
    fl_lane *lane = data;
    fl_reactor *reactor = lane->reactor;
    struct epoll_event event = {
        .events = (wanted & CURL_POLL_IN ? EPOLLIN : 0) | (wanted & CURL_POLL_OUT ? EPOLLOUT : 0),
        .data.u64 = (uint64_t)lane->index << 32 | (uint32_t)fd,
    };

    if (wanted == CURL_POLL_REMOVE)
        epoll_ctl(reactor->epoll_fd, EPOLL_CTL_DEL, fd, NULL);
    else if (epoll_ctl(reactor->epoll_fd, is_watched ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, fd, &event) ==
             0)
        curl_multi_assign(lane->multi, fd, lane);
    else if (!reactor->failure)
        fl_error_set_errno(&reactor->failure, "the load generator cannot watch a connection");
    return 0;
}

static int set_lane_timer(G_GNUC_UNUSED CURLM *multi, long millis, void *lane)
{
    ((fl_lane *)lane)->timer_due = millis < 0 ? INFINITY : fl_now() + (double)millis / 1000;
    return 0;
}

static void free_lane(void *lane)
{
    curl_multi_cleanup(((fl_lane *)lane)->multi);
    g_free(lane);
}

static bool add_lane(fl_reactor *reactor)
{
    CURLM *multi = fl_http_multi_new();

    if (!multi)
        return false;
    fl_lane *lane = g_new(fl_lane, 1);
    *lane = (fl_lane){reactor, reactor->lanes->len, multi, INFINITY};
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, lane);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, set_lane_timer);
    curl_multi_setopt(multi, CURLMOPT_TIMERDATA, lane);
    /* The default follows the number of busy handles, so it would close idle connections. */
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)HANDLES_PER_LANE);
    g_ptr_array_add(reactor->lanes, lane);
    return true;
}

fl_reactor *fl_reactor_new(fl_reactor_done on_done, GError **error)
{
    fl_reactor *reactor = g_new0(fl_reactor, 1);
    struct epoll_event timer_event = {.events = EPOLLIN, .data.u64 = TIMER_KEY};

    reactor->on_done = on_done;
    reactor->lanes = g_ptr_array_new_with_free_func(free_lane);
    reactor->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    reactor->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (reactor->epoll_fd >= 0 && reactor->timer_fd >= 0 &&
        epoll_ctl(reactor->epoll_fd, EPOLL_CTL_ADD, reactor->timer_fd, &timer_event) == 0)
        return reactor;
    fl_error_set_errno(error, "the load generator cannot start");
    fl_reactor_free(reactor);
    return NULL;
}

fl_lane *fl_reactor_assign_lane(fl_reactor *reactor)
{
    if (reactor->handle_count % HANDLES_PER_LANE == 0 && !add_lane(reactor))
        return NULL;
    return reactor->lanes->pdata[reactor->handle_count++ / HANDLES_PER_LANE];
}

static void check(fl_reactor *reactor, CURLMcode code)
{
    if (code != CURLM_OK && !reactor->failure)
        (void)fl_fail(&reactor->failure, "the load generator broke: %s", curl_multi_strerror(code));
}

static void act(fl_lane *lane, curl_socket_t fd, int readiness)
{
    int unused;

    check(lane->reactor, curl_multi_socket_action(lane->multi, fd, readiness, &unused));
    for (const CURLMsg *message; (message = curl_multi_info_read(lane->multi, &unused));) {
        CURLMsg done = *message;
        curl_multi_remove_handle(lane->multi, done.easy_handle);
        lane->reactor->on_done(done.easy_handle, done.data.result);
    }
}

static void fire_timer(fl_lane *lane)
{
    long millis = -1;

    act(lane, CURL_SOCKET_TIMEOUT, 0);
    /* libcurl does not announce a timer again if it has not moved, as when it fired early. */
    curl_multi_timeout(lane->multi, &millis);
    set_lane_timer(lane->multi, millis, lane);
}

void fl_lane_start(fl_lane *lane, CURL *handle)
{
    check(lane->reactor, curl_multi_add_handle(lane->multi, handle));
    fire_timer(lane);
}

void fl_lane_cancel(fl_lane *lane, CURL *handle)
{
    check(lane->reactor, curl_multi_remove_handle(lane->multi, handle));
}

/* epoll's own timeout counts whole milliseconds, which would send requests in bursts. */
static int await_events(fl_reactor *reactor, double deadline, struct epoll_event *ret_events)
{
    for (guint i = 0; i < reactor->lanes->len; i++)
        deadline = fmin(deadline, ((fl_lane *)reactor->lanes->pdata[i])->timer_due);
    bool is_due = deadline <= fl_now();

    if (!is_due && deadline != reactor->armed_for) {
        int64_t micros = (int64_t)ceil(deadline * G_USEC_PER_SEC);
        struct itimerspec alarm = {
            .it_value = {micros / G_USEC_PER_SEC, micros % G_USEC_PER_SEC * 1000}};
        if (timerfd_settime(reactor->timer_fd, TFD_TIMER_ABSTIME, &alarm, NULL) < 0)
            return -1;
        reactor->armed_for = deadline;
    }
    return epoll_wait(reactor->epoll_fd, ret_events, EVENTS_PER_STEP, is_due ? 0 : -1);
}

static int readiness_of(uint32_t events)
{
    return (events & (EPOLLIN | EPOLLHUP) ? CURL_CSELECT_IN : 0) |
           (events & EPOLLOUT ? CURL_CSELECT_OUT : 0) | (events & EPOLLERR ? CURL_CSELECT_ERR : 0);
}

bool fl_reactor_step(fl_reactor *reactor, double deadline, GError **error)
{
    struct epoll_event events[EVENTS_PER_STEP];
    int count = await_events(reactor, deadline, events);

    if (count < 0 && errno != EINTR)
        return fl_fail_errno(error, "the load generator cannot wait for answers");
    for (int i = 0; i < count; i++) {
        uint64_t key = events[i].data.u64;
        if (key != TIMER_KEY)
            act(reactor->lanes->pdata[key >> 32], (int)(uint32_t)key,
                readiness_of(events[i].events));
    }
    double now = fl_now();
    for (guint i = 0; i < reactor->lanes->len; i++)
        if (((fl_lane *)reactor->lanes->pdata[i])->timer_due <= now)
            fire_timer(reactor->lanes->pdata[i]);
    if (!reactor->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&reactor->failure));
    return false;
}

void fl_reactor_free(fl_reactor *reactor)
{
    if (!reactor)
        return;
    g_ptr_array_unref(reactor->lanes);
    fl_close(&reactor->epoll_fd);
    fl_close(&reactor->timer_fd);
    g_clear_error(&reactor->failure);
    g_free(reactor);
}
