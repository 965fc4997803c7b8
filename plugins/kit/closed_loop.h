/* Keep-alive connections that each send a request whenever their last one is answered. */
#pragma once

#include "lib/error.h"

/* clang-format off */
#define FL_CLOSED_LOOP_METRICS                                                                     \
    {"requests", "count", NULL, "Requests sent in the measured window."},                          \
    {"errors", "count", "lower", "Requests that failed or were not answered 2xx."},                \
    {"error_rate", "fraction", "lower", "errors as a share of requests."}
/* clang-format on */

typedef struct fl_closed_loop fl_closed_loop;

struct fl_traffic {
    long requests;
    long errors; /* Failed, or answered with anything but 2xx. */
};

fl_closed_loop *fl_closed_loop_open(const char *url, int count, int requests_each);

/* Works for up to the timeout. False once every request is answered; the connections stay open. */
bool fl_closed_loop_step(fl_closed_loop *loop, double timeout_seconds);

struct fl_traffic fl_closed_loop_traffic(const fl_closed_loop *loop);

void fl_closed_loop_close(fl_closed_loop *loop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_closed_loop, fl_closed_loop_close)
