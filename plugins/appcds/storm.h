/* A trial: several JVMs start the application at once. */
#pragma once

#include "plugins/appcds/application.h"

/* clang-format off */
#define STORM_METRICS                                                                              \
    {"startup_time", "seconds", "lower",                                                           \
     "From a JVM's start until it is ready, or for a program until it exits; the mean of the JVMs."},\
    {"memory_pss", "bytes", "lower",                                                               \
     "The JVMs' proportional set size together: once all are ready, or for a program at its sampled peak."},\
    {"classes_loaded", "count", NULL,                                                              \
     "The classes loaded in startup_time, from anywhere; the most in any JVM."},                   \
    {"classes_shared", "count", "higher",                                                          \
     "The loaded classes that came from an archive; the fewest in any JVM."},                      \
    {"archive_refusals", "count", "lower",                                                         \
     "The JVMs that exited because they could not use the archive."}
/* clang-format on */

enum fl_status storm_run(const struct fl_host *host, const struct fl_trial *trial,
                         const application *app);
