/* The trial of a server that a plugin brings along. The plugin only fills in a struct fl_service.
 */
#pragma once

#include "plugins/kit/closed_loop.h"
#include "plugins/kit/diagnosis.h"
#include "plugins/kit/load.h"
#include "plugins/kit/server.h"
#include "plugins/kit/usage.h"

#define FL_SERVICE_METRICS FL_SERVER_METRICS, FL_THREAD_METRICS

struct fl_service {
    /* It must listen on loopback, at the port in ${PORT} here or PORT in its environment. */
    const char *const *argv;
    const char *ready_path;
    const char *load_path;
    int warmup_requests;
    /* Optional: the plugin's own step between the warm-up and the window. */
    bool (*before_window)(const struct fl_host *host, const struct fl_trial *trial,
                          const struct fl_process *server, const void *data, GError **error);
    const void *data;
    /* An open loop, which records FL_LOAD_METRICS. */
    const struct fl_load *load;
    /* Optional: names, ended by NULL, whose paths "/NAME" share that load in place of load_path. */
    const char *const *routes;
    /* Without one: connections that wait for each answer, which record FL_CLOSED_LOOP_METRICS. */
    int connections;
    int requests_per_connection;
    /* Optional, for a JVM that serves its status page at the port in ${STATUS_PORT}. */
    const struct fl_diagnosis *diagnosis;
    bool counts_zip_opens; /* For a JVM; records FL_ZIP_METRICS. */
    /* Optional: a page of "name value" lines, read under load and recorded as metrics. */
    const char *metrics_path;
    /* If it is a JVM: the options in `argv` that must take effect, ended by NULL. Else NULL. */
    const char *const *jvm_options;
};

/* Runs one whole trial, and records FL_SERVICE_METRICS, and for a JVM FL_JVM_METRICS. */
enum fl_status fl_service_run(const struct fl_host *host, const struct fl_trial *trial,
                              const struct fl_service *service);
