/*
 * What an engineer on call would do: poll a JVM's busy threads, take thread dumps a moment apart
 * once there are too many, and find in them who holds the others up.
 */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

struct fl_diagnosis {
    int64_t busy_threshold;
    int64_t dumps;
    double dump_interval_seconds;
};

/* clang-format off */
/* Option rows for the struct fl_diagnosis at `member`. */
#define FL_DIAGNOSIS_OPTIONS(config_type, member)                                                  \
    {.name = "busy_threshold", .type = FL_OPTION_COUNT,                                            \
     .offset = offsetof(config_type, member) + offsetof(struct fl_diagnosis, busy_threshold),      \
     .fallback = "20", .min = 1, .max = 1e6,                                                       \
     .help = "Thread dumps are taken once so many threads are busy."},                             \
    {.name = "dumps", .type = FL_OPTION_COUNT,                                                     \
     .offset = offsetof(config_type, member) + offsetof(struct fl_diagnosis, dumps),               \
     .fallback = "3", .min = 0, .max = 20,                                                         \
     .help = "The most dumps in a trial. Each pauses the JVM for a moment."},                      \
    {.name = "dump_interval", .type = FL_OPTION_DURATION,                                          \
     .offset = offsetof(config_type, member) + offsetof(struct fl_diagnosis, dump_interval_seconds), \
     .fallback = "300ms", .min = 0.05, .max = 60,                                                  \
     .help = "The time between them."}

#define FL_DIAGNOSIS_METRICS                                                                       \
    {"busy_threads", "count", "lower", "The most threads at work on requests, polled every 50 ms."}, \
    {"blocked_threads", "count", "lower", "The most threads blocked on a monitor, likewise."}
/* clang-format on */

typedef struct fl_watch fl_watch;

/*
 * Starts a thread that polls `status_url` for the lines "busy_threads N" and "blocked_threads N",
 * and sends both as series. The page must answer while the request threads are stuck.
 */
fl_watch *fl_watch_start(const struct fl_host *host, const struct fl_trial *trial,
                         const struct fl_process *jvm, const char *status_url,
                         const struct fl_diagnosis *diagnosis);

/* Ends it, records FL_DIAGNOSIS_METRICS and the finding, attaches the dumps, and frees it. */
bool fl_watch_finish(fl_watch *watch, GError **error);
