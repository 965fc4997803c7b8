/* Reads back what a running JVM really is, and what it decided. */
#pragma once

#include "lib/port.h"

#include <faultlab/plugin.h>

/* clang-format off */
#define FL_JVM_METRICS                                                                             \
    {"collector", "text", NULL, "The garbage collector that the JVM runs."},                       \
    {"gc_threads", "count", "lower", "ParallelGCThreads as the JVM sized it; Serial has none."},   \
    {"compiler_threads", "count", "lower", "CICompilerCount: the most JIT threads it will run."},  \
    {"max_heap", "bytes", NULL, "The largest heap that the JVM will use."}
/* clang-format on */

/* Part of the path of the file that makes a process a JVM. */
#define FL_JVM_LIBRARY "/libjvm.so"

/* Fails if the trial has a JDK, and the JVM is of another. */
bool fl_jvm_check_identity(const struct fl_trial *trial, const struct fl_process *jvm,
                           GError **error);

/* The flags that fl_jvm_review() needs besides those of the options, joined by commas. */
char *fl_jvm_consulted_flags(void);

/* Records FL_JVM_METRICS from a JVM's final flags. Fails if an option did not take effect. */
bool fl_jvm_review(const struct fl_host *host, const struct fl_trial *trial, const char *listing,
                   const char *arguments, const char *const *options, GError **error);

/*
 * Records FL_JVM_METRICS. Fails if the JVM is not the trial's, or if one of its jvm_args or of
 * `own_options`, which the plugin put on its command line, did not take effect. `port` is the
 * one that it was started with. That and `own_options` may be NULL.
 */
bool fl_jvm_observe(const struct fl_host *host, const struct fl_trial *trial,
                    const struct fl_process *jvm, const fl_port *port,
                    const char *const *own_options, GError **error);
