/*
 * Open-loop HTTP load: requests leave on a fixed schedule whether or not earlier ones are answered,
 * and each is timed from when it was due. docs/shell/load.md has the rules.
 */
#pragma once

#include "lib/error.h"
#include "plugins/kit/timeline.h"

#include <faultlab/plugin.h>

struct fl_load {
    double rate; /* Requests a second. */
    double duration_seconds;
    double timeout_seconds;
    double max_lag_seconds;
    const char *expect_status; /* NULL means 2xx. */
    /* Optional. Another thread ends the schedule early by setting it with g_atomic_int_set(). */
    const int *is_cut_short;
    /* Optional. Kept at fl_transfers_oldest_sent(), for another thread to read. */
    _Atomic double *oldest_sent;
    fl_timeline *timeline;            /* Optional. Gets each request, on the trial's clock. */
    bool is_warmup;                   /* It records nothing, and may fall behind. */
    const char *lost_connection_note; /* Optional. It is added if a connection was lost. */
};

/* clang-format off */
/* Option rows for the struct fl_load at `member`. The defaults are text, such as "100" and "5s". */
#define FL_LOAD_OPTIONS(prefix, config_type, member, default_rate, default_duration)               \
    {.name = prefix "rate", .type = FL_OPTION_NUMBER,                                              \
     .offset = offsetof(config_type, member) + offsetof(struct fl_load, rate),                     \
     .fallback = (default_rate), .min = 0.01, .max = 1e6,                                          \
     .help = "Requests a second, sent whether or not earlier ones are answered."},                 \
    {.name = prefix "duration", .type = FL_OPTION_DURATION, .flags = FL_OPTION_PHASE,              \
     .offset = offsetof(config_type, member) + offsetof(struct fl_load, duration_seconds),         \
     .fallback = (default_duration), .min = 0.001, .max = 24 * 3600,                               \
     .help = "How long requests are sent for."},                                                   \
    {.name = prefix "request_timeout", .type = FL_OPTION_DURATION, .flags = FL_OPTION_PHASE,       \
     .offset = offsetof(config_type, member) + offsetof(struct fl_load, timeout_seconds),          \
     .fallback = "10s", .min = 0.001, .max = 3600,                                                 \
     .help = "A request is given up as unfinished this long after it was sent."},                  \
    {.name = prefix "max_lag", .type = FL_OPTION_DURATION,                                         \
     .offset = offsetof(config_type, member) + offsetof(struct fl_load, max_lag_seconds),          \
     .fallback = "500ms", .min = 0.001, .max = 3600,                                               \
     .help = "The trial is an error if the load generator itself falls this far behind."},         \
    {.name = prefix "expect_status", .type = FL_OPTION_STATUSES,                                   \
     .offset = offsetof(config_type, member) + offsetof(struct fl_load, expect_status),            \
     .fallback = "2xx",                                                                            \
     .help = "The statuses that are no error, such as 200, \"2xx\" or \"200-204, 404\"."}

#define FL_LOAD_METRICS                                                                            \
    {"latency_p50", "seconds", "lower",                                                            \
     "The median time from when a request was due to its end."},                                   \
    {"latency_p99", "seconds", "lower",                                                            \
     "The 99th percentile of the time from when a request was due to its end."},                   \
    {"latency_max", "seconds", "lower",                                                            \
     "The longest time from when a request was due to its end."},                                  \
    {"requests", "count", NULL, "Requests sent in the measured window."},                          \
    {"errors", "count", "lower",                                                                   \
     "Requests that failed, got an unexpected status or never finished."},                         \
    {"error_rate", "fraction", "lower", "errors as a share of requests."},                         \
    {"unfinished", "count", "lower", "Requests given up at request_timeout."},                     \
    {"schedule_lag", "seconds", NULL, "The furthest that the load generator itself fell behind."}

/* Rows for the requests of one name. `what` says which those are. */
#define FL_ROUTE_METRICS(name, what)                                                               \
    {"latency_p99." name, "seconds", "lower", "The p99 of " what "."},                         \
    {"requests." name, "count", NULL, "Requests to " what "."},                                   \
    {"errors." name, "count", "lower", "Failed requests to " what "."}
/* clang-format on */

/*
 * Sends GET requests to `url`, waits for the last, and records FL_LOAD_METRICS. Meanwhile it sends
 * live series. The caller opens and closes the window.
 *
 * A failing server is a measurement. False means that the generator itself failed, and then it
 * records no metric but schedule_lag.
 */
bool fl_load_run(const struct fl_host *host, const char *url, const struct fl_load *load,
                 GError **error);

/* Likewise, but the requests of a mix take turns, each with its own expected statuses. */
bool fl_load_send(const struct fl_host *host, GPtrArray *mix, const struct fl_load *load,
                  GError **error);
