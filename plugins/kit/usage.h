/* What a server's own counters, and the kernel's for it, gained during the window. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

/* clang-format off */
#define FL_ZIP_METRICS                                                                             \
    {"zip_opens", "count", "lower", "Jars and zips that the JVM opened in the window, by its own count."}, \
    {"zip_open_time", "seconds", "lower", "The time that those opens took."}
/* clang-format on */

/* NaN stands for what cannot be read. */
struct fl_usage {
    GHashTable *cpu_waits; /* From thread to nanoseconds. */
    double zip_opens;
    double zip_open_nanos;
};

struct fl_usage fl_usage_take(const struct fl_process *server, bool counts_zip_opens);

/* Records cpu_wait_time and FL_ZIP_METRICS, as far as they are known, and frees both. */
void fl_usage_record(const struct fl_host *host, struct fl_usage before, struct fl_usage after);

/* A measurement that is NaN stays absent. */
void fl_record_if_known(const struct fl_host *host, const char *metric, double value);
