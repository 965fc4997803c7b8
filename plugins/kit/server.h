/* The life cycle of a server under test: port, start, ready, the plugin's own part, stop. */
#pragma once

#include "plugins/kit/notes.h"
#include "plugins/kit/ready.h"

/* clang-format off */
#define FL_SERVER_METRICS                                                                          \
    {"startup_time", "seconds", "lower", "From its start until it was ready."},                    \
    {"shutdown_time", "seconds", "lower", "From the signal to stop until it had ended."},           \
    {"stop_killed", "count", "lower", "1 if it had not ended within its grace, and was killed."}
/* clang-format on */

struct fl_stop {
    int64_t signal;
    double grace_seconds;
};

struct fl_server {
    const struct fl_host *host;
    const struct fl_trial *trial;
    fl_port port;
    const struct fl_process *process; /* NULL for a service that was running already. */
    /* Where `process` is only a start script, the plugin may name the one that serves. */
    const struct fl_process *serving;
};

struct fl_server_recipe {
    struct fl_command command; /* ${PORT} in its argv, and PORT in its environment, are added. */
    struct fl_ready ready;
    struct fl_stop stop;
    /* Warms the ready server up, loads it and observes it. */
    bool (*drive)(struct fl_server *server, void *data, GError **error);
    void *data;
};

/* Runs one whole trial, and records FL_SERVER_METRICS. */
enum fl_status fl_server_run(const struct fl_host *host, const struct fl_trial *trial,
                             const struct fl_server_recipe *recipe);

/* Waits up to that long for the server to end, which one without a process is never seen to. */
bool fl_server_has_ended(const struct fl_server *server, double seconds);

#define fl_server_note(server, ...) fl_note_on_arm((server)->host, (server)->trial, __VA_ARGS__)
