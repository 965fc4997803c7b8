/* What a server's own counters, and the kernel's for it, gained during the window. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

/* clang-format off */
#define FL_THREAD_METRICS                                                                          \
    {"threads", "count", "lower",                                                                  \
     "The server's threads at the end of the load. In a JVM, one of them answers faultlab."},      \
    {"cpu_wait_time", "seconds", "lower",                                                          \
     "How long its threads waited for a CPU in the window, summed."}

#define FL_ZIP_METRICS                                                                             \
    {"zip_opens", "count", "lower",                                                                \
     "Jars and zips that the JVM opened in the window, by its own count."},                        \
    {"zip_open_time", "seconds", "lower", "The time that opening jars and zips took in the window."}
/* clang-format on */

/* NaN stands for what cannot be read. */
struct fl_usage {
    GHashTable *cpu_waits;
    double zip_opens;
    double zip_open_nanos;
};

/* Without a JVM, no zip opens are counted. */
struct fl_usage fl_usage_take(const struct fl_trial *trial, const struct fl_process *jvm);

/* Records cpu_wait_time and FL_ZIP_METRICS, as far as they are known, and frees both. */
void fl_usage_record(const struct fl_host *host, struct fl_usage before, struct fl_usage after);

/* Sends their number as a point, and returns it. NaN if the server has gone. */
double fl_usage_sample_threads(const struct fl_host *host, const struct fl_trial *trial);

/* Records it as a metric too. */
bool fl_usage_record_threads(const struct fl_host *host, const struct fl_trial *trial,
                             GError **error);

/* A measurement that is NaN stays absent. */
void fl_record_if_known(const struct fl_host *host, const char *metric, double value);
