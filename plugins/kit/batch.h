/* A program that runs to its end, and reports its own metrics. Its life is the measured window. */
#pragma once

#include <faultlab/plugin.h>

/* clang-format off */
#define FL_BATCH_METRICS                                                                           \
    {"requests", "count", NULL, "If the program reports it: the requests that it made."},          \
    {"errors", "count", "lower",                                                                   \
     "If the program reports it: failed requests. Over 1% makes the trial an error."},             \
    {"error_rate", "fraction", "lower", "If the program reports it: errors as a share of requests."}
/* clang-format on */

/* Runs one whole trial. The plugin needs FL_PLUGIN_OPEN_METRICS. */
enum fl_status fl_batch_run(const struct fl_host *host, const struct fl_trial *trial,
                            const char *const *argv);
