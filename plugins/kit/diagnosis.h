/*
 * What an engineer on call would do: poll a JVM's busy threads, take thread dumps a moment apart
 * once there are too many, and find in them who holds the others up.
 */
#pragma once

#include "plugins/kit/dumper.h"

struct fl_diagnosis {
    int64_t busy_threshold;
    struct fl_dumping dumping;
};

/* clang-format off */
/* Option rows for the struct fl_diagnosis at `member`. */
#define FL_DIAGNOSIS_OPTIONS(config_type, member)                                                  \
    {.name = "busy_threshold", .type = FL_OPTION_COUNT,                                            \
     .offset = offsetof(config_type, member) + offsetof(struct fl_diagnosis, busy_threshold),      \
     .fallback = "20", .min = 1, .max = 1e6,                                                       \
     .help = "Thread dumps are taken once so many threads are busy."},                             \
    FL_DUMPING_OPTIONS(offsetof(config_type, member) + offsetof(struct fl_diagnosis, dumping))

#define FL_DIAGNOSIS_METRICS                                                                       \
    {"busy_threads", "count", "lower",                                                             \
     "The most threads at work on requests, polled every 50 ms."},                                 \
    {"blocked_threads", "count", "lower",                                                          \
     "The most threads blocked on a monitor, polled every 50 ms."}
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
