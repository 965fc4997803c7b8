#include "plugins/service/window.h"

#include "lib/io.h"
#include "plugins/kit/attach.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/pause_counters.h"
#include "plugins/kit/poller.h"
#include "plugins/kit/processes.h"
#include "plugins/kit/usage.h"
#include "plugins/service/eviction.h"
#include "plugins/service/inside.h"
#include "plugins/service/phases.h"

#include <math.h>

static const double SAMPLE_SECONDS = 0.1;
static const double SPIKE_POLL_SECONDS = 0.02;
static const double SPIKE_MIN_SECONDS = 0.1;
static const double SPIKE_RATIO = 5;

struct window {
    struct fl_server *server;
    struct traffic traffic;
    const struct fl_process *jvm;
    bool is_settled; /* From then on, what serves must stay. */
    int asked_pid;   /* The JVM that was last asked to listen. */
    double spike_seconds;
    struct eviction eviction;
    fl_dumper *dumper; /* These two are NULL where they cannot work. */
    fl_pause_counters *pauses;
};

/* Checks that the limits are on what serves, and that its JVM is the chosen one. */
static bool identify(struct window *window, GError **error)
{
    struct fl_server *server = window->server;
    int listener_pid;

    if (window->is_settled && server->serving && !fl_process_is_alive(server->serving->pid))
        return fl_fail(error, "the server ended while its start script ran on, so its exit status "
                              "is unknown; have the script exec it");
    if (!traffic_check_ports(&window->traffic, &listener_pid, error))
        return false;
    window->is_settled |= listener_pid != 0;
    window->jvm = inside_find_jvm(server, listener_pid);
    server->serving =
        listener_pid ? server->host->descendant(server->process, listener_pid) : window->jvm;
    return !window->jvm || fl_jvm_check_identity(server->trial, window->jvm, error);
}

/* If this fails, so does the first command, which then says why. */
static void ask_to_listen(struct window *window)
{
    const struct fl_process *jvm = window->jvm;

    if (!jvm || jvm->pid == window->asked_pid || !inside_is_open(jvm) || !fl_attach_can_ask(jvm))
        return;
    window->asked_pid = jvm->pid;
    (void)fl_attach_listen(jvm, NULL);
}

static bool sample_threads(void *data, G_GNUC_UNUSED GError **error)
{
    const struct fl_server *server = data;

    fl_usage_sample_threads(server->host, server->trial);
    return true;
}

static bool look_for_spike(void *data, GError **error)
{
    struct window *window = data;

    return fl_dumper_look(window->dumper,
                          fl_now() - window->traffic.oldest_sent >= window->spike_seconds, error);
}

static void ready_observers(struct window *window)
{
    const struct fl_server *server = window->server;
    const struct config *config = config_of(server);
    double warm_median =
        fl_timeline_latency(window->traffic.timeline, window->traffic.warm_from, INFINITY, 0.5);

    if (!window->jvm)
        return;
    window->spike_seconds = config->spike_seconds > 0
                                ? config->spike_seconds
                                : fmax(SPIKE_MIN_SECONDS, SPIKE_RATIO * warm_median);
    if (inside_is_open(window->jvm))
        window->dumper = fl_dumper_new(server->host, server->trial, window->jvm, &config->dumping);
    window->pauses = fl_pause_counters_new(server->host, window->jvm);
    if (!window->pauses)
        fl_server_note(server, "GC pauses are unknown. They take the JVM's counters, which "
                               "-XX:-UsePerfData and -XX:+PerfDisableSharedMem hide, a user "
                               "that /etc/passwd names, and a collector other than Shenandoah.");
}

static void report_counts(struct window *window, struct fl_usage before)
{
    const struct fl_server *server = window->server;

    fl_usage_record(server->host, before, fl_usage_take(server->trial, window->jvm));
    if (window->pauses)
        fl_pause_counters_report(window->pauses);
    if (config_of(server)->evict)
        eviction_report(&window->eviction);
}

static bool measure(struct window *window, GError **error)
{
    struct fl_server *server = window->server;
    const struct config *config = config_of(server);
    bool evicts_again = config->evict && config->evict_interval_seconds > 0;

    if (config->evict && !eviction_begin(&window->eviction, error))
        return false;
    window->is_settled = true;
    server->host->open_window();
    ready_observers(window);
    struct fl_usage before = fl_usage_take(server->trial, window->jvm);
    fl_poller *const pollers[] = {
        fl_poller_start(sample_threads, server, SAMPLE_SECONDS),
        window->pauses ? fl_poller_start(fl_pause_counters_look, window->pauses,
                                         FL_PAUSE_COUNTERS_POLL_SECONDS)
                       : NULL,
        evicts_again
            ? fl_poller_start(eviction_repeat, &window->eviction, config->evict_interval_seconds)
            : NULL,
        window->dumper ? fl_poller_start(look_for_spike, window, SPIKE_POLL_SECONDS) : NULL,
    };
    bool is_measured = traffic_measure(&window->traffic, error);
    if (is_measured)
        phases_report(&window->traffic);
    server->host->close_window();
    for (size_t i = 0; i < G_N_ELEMENTS(pollers); i++)
        is_measured &= fl_poller_finish(pollers[i], error);
    report_counts(window, before);
    return is_measured && (!window->dumper || fl_dumper_report(window->dumper, error));
}

/* A script may log that it is ready before its JVM runs, so who serves is asked each time. */
static bool go_through(struct window *window, GError **error)
{
    const struct fl_server *server = window->server;

    if (!traffic_plan(&window->traffic, error) || !identify(window, error))
        return false;
    ask_to_listen(window);
    if (!traffic_warm_up(&window->traffic, error) || !identify(window, error))
        return false;
    ask_to_listen(window);
    return measure(window, error) && identify(window, error) &&
           fl_usage_record_threads(server->host, server->trial, error) &&
           inside_observe(server, window->jvm, error);
}

bool window_drive(struct fl_server *server, G_GNUC_UNUSED void *data, GError **error)
{
    struct window window = {.server = server, .traffic.server = server, .eviction.server = server};
    fl_poller *watcher = fl_poller_start(traffic_watch_service, &window.traffic, SAMPLE_SECONDS);
    bool is_measured = go_through(&window, error);

    fl_poller_finish(watcher, NULL);
    traffic_clear(&window.traffic);
    fl_dumper_free(window.dumper);
    fl_pause_counters_free(window.pauses);
    return is_measured;
}
