/* The user's own service: starts it, loads it, and looks at it without changing it. */
#include "plugins/kit/gc.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/usage.h"
#include "plugins/service/disk_files.h"
#include "plugins/service/running.h"
#include "plugins/service/window.h"

#define AT(member) offsetof(struct config, member)
#define IN_REQUEST(member) offsetof(struct fl_request, member)

static const char *const methods[] = {"GET",   "HEAD",   "POST",    "PUT",
                                      "PATCH", "DELETE", "OPTIONS", NULL};

/* clang-format off */
static const struct fl_option options[] = {
    {"argv", FL_OPTION_STRINGS, FL_OPTION_WORKLOAD, .offset = AT(argv),
     .help = "The service and its arguments. No shell reads them. It must stay in the foreground. With an image, its entry point by default. For a service that is running already, leave it out and give a whole URL in ready.url or load.url."},
    FL_READY_OPTIONS(AT(ready), "params.argv"),
    {"warmup", FL_OPTION_DURATION, FL_OPTION_PHASE, AT(warmup_seconds), "5s", 0, 24 * 3600,
     .help = "How long the load runs unmeasured first. 0s measures a cold start."},
    {"load.url", FL_OPTION_URL, .offset = AT(request.url), .excludes = "params.load.requests",
     .help = "Where the requests go: a path, or a URL on loopback. Without argv, any whole URL."},
    {"load.method", FL_OPTION_CHOICE, .offset = AT(request.method), .choices = methods,
     .excludes = "params.load.argv", .help = "GET by default, or POST with a body."},
    {"load.headers", FL_OPTION_HEADERS, .offset = AT(request.headers), .excludes = "params.load.argv",
     .help = "Headers by name. Results mask their values."},
    {"load.body", FL_OPTION_STRING, .offset = AT(request.body), .excludes = "params.load.argv",
     .help = "The body, as text."},
    FL_LOAD_OPTIONS("load.", struct config, load, "100", "10s"),
    {"load.requests", FL_OPTION_LIST, .offset = AT(requests), .excludes = "params.load.argv",
     .item_size = sizeof(struct fl_request),
     .help = "Several requests that share the rate. What one leaves out comes from load."},
    {"load.requests.url", FL_OPTION_URL, FL_OPTION_REQUIRED, IN_REQUEST(url),
     .help = "Where this request goes."},
    {"load.requests.name", FL_OPTION_STRING, .offset = IN_REQUEST(name),
     .help = "Gives it the metrics latency_p99.NAME, requests.NAME and errors.NAME."},
    {"load.requests.weight", FL_OPTION_NUMBER, 0, IN_REQUEST(weight), "1", 1e-6, 1e6,
     .help = "Its share of the rate, relative to the others."},
    {"load.requests.method", FL_OPTION_CHOICE, .offset = IN_REQUEST(method), .choices = methods,
     .help = "Its method."},
    {"load.requests.headers", FL_OPTION_HEADERS, .offset = IN_REQUEST(headers),
     .help = "Its headers, on top of load.headers."},
    {"load.requests.body", FL_OPTION_STRING, .offset = IN_REQUEST(body), .help = "Its body."},
    {"load.requests.expect_status", FL_OPTION_STATUSES, .offset = IN_REQUEST(expect_status),
     .help = "Its statuses that are no error."},
    {"load.argv", FL_OPTION_STRINGS, .offset = AT(tool_argv), .excludes = "params.load.url",
     .help = "Your own load tool, in place of all the rest of load but request_timeout. Its life is the window."},
    {"stop.signal", FL_OPTION_SIGNAL, 0, AT(stop.signal), "TERM", .needs = "params.argv",
     .help = "The signal that asks the service to stop."},
    {"stop.grace", FL_OPTION_DURATION, FL_OPTION_PHASE, AT(stop.grace_seconds), "30s", 0, 3600,
     .needs = "params.argv",
     .help = "How long it then has before it is killed."},
    {"files", FL_OPTION_PATHS, .offset = AT(files), .needs = "container.disk",
     .help = "Files and folders to copy to the scratch disk. The service sees the copies in their place."},
    {"evict", FL_OPTION_BOOL, 0, AT(evict), "false", .needs = "params.files",
     .help = "Drops those files from the page cache as the window opens."},
    {"evict_interval", FL_OPTION_DURATION, 0, AT(evict_interval_seconds), "1s", 0, 24 * 3600,
     .help = "How often it does so again. 0s is never."},
    {"spike", FL_OPTION_DURATION, 0, AT(spike_seconds), NULL, 0.001, 3600, .needs = "params.argv",
     .help = "A JVM's threads are dumped once a request has waited this long. By default five times the warm median, and at least 100ms."},
    FL_DUMPING_OPTIONS(AT(dumping)),
    {0},
};

static const struct fl_metric metrics[] = {
    FL_LOAD_METRICS,
    {"latency_p99_before", "seconds", "lower",
     "If neighbors or a dependency's fault last only part of the window: the p99 before."},
    {"latency_p99_during", "seconds", "lower",
     "Likewise, the p99 meanwhile."},
    {"latency_p99_after", "seconds", "lower",
     "The p99 after the last of them has ended, if that is within the window."},
    {"recovered", "count", "higher",
     "1 if latency came back to normal after the fault and stayed there, else 0."},
    {"recovery_time", "seconds", "lower",
     "From that end until latency was back to normal."},
    FL_SERVER_METRICS,
    RUNNING_METRICS,
    FL_THREAD_METRICS,
    {"files_reread", "bytes", "lower",
     "With evict: how much the service read from any disk, from the first eviction on."},
    {"cpus_seen", "count", NULL, "The CPUs that its JVM counts."},
    FL_JVM_METRICS,
    FL_PAUSE_METRICS,
    FL_ZIP_METRICS,
    FL_CONNECTION_METRICS,
    {0},
};
/* clang-format on */

static enum fl_status run_own(const struct fl_host *host, const struct fl_trial *trial)
{
    const struct config *config = trial->config;
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) mounts = disk_files_install(host, trial, &error);

    if (!mounts)
        return host->fail(FL_FAILED, "%s", error->message);
    struct fl_server_recipe recipe = {
        .command = {"service", config->argv, .mounts = (const char *const *)mounts},
        .ready = config->ready,
        .stop = config->stop,
        .drive = window_drive,
    };
    return fl_server_run(host, trial, &recipe);
}

static enum fl_status run(const struct fl_host *host, const struct fl_trial *trial)
{
    const struct config *config = trial->config;

    return config->argv && config->argv[0] ? run_own(host, trial) : running_run(host, trial);
}

static const struct fl_plugin plugin = {
    .name = "service",
    .summary =
        "Sends load to your own service: one that it starts and looks inside, or a running one",
    .flags = FL_PLUGIN_OPEN_METRICS,
    .config_size = sizeof(struct config),
    .options = options,
    .metrics = metrics,
    .run = run,
};
FL_PLUGIN(plugin)
