/* One service that the workload relies on, from its start to its stop. It may outlive a trial. */
#pragma once

#include "core/runner/program.h"
#include "lib/port.h"

#define FL_DEPENDENCY_LOG_PREFIX "dependency-"

/* What holds for one trial. A time is NaN until it has come. */
struct fl_dependency_turn {
    double cpu_seconds; /* Its counters as the plugin was called. */
    double throttled_seconds;
    double fault_started;
    double fault_ended;
    GArray *old_limits; /* While a fault has lowered them. */
};

struct fl_dependency {
    const struct fl_planned_dependency *plan; /* That of the arm in hand. */
    fl_port port;
    fl_cgroup *cgroup;
    cJSON *limits; /* As they read back. */
    char *scratch;
    struct fl_program *program; /* NULL until it is started, and after a fault has killed it. */
    bool is_ready;
    bool is_spoiled;    /* It has failed a trial, so it serves no other. */
    char *awaited_text; /* NULL once its output has held that. */
    GString *output_tail;
    struct fl_dependency_turn turn;
};

/* Gives it a port, a cgroup and a folder. What a failure leaves goes with the lab. */
struct fl_dependency *fl_dependency_new(fl_lab *lab, const struct fl_planned_dependency *plan,
                                        GError **error);

/* Here and below, errors say what it did, and leave it to the caller to name it. */
bool fl_dependency_start(struct fl_dependency *dependency, struct fl_trial_state *trial,
                         GError **error);

/* Starts a command among its files, as its user, but outside its limits. */
struct fl_program *fl_dependency_start_beside(const struct fl_dependency *dependency,
                                              struct fl_trial_state *trial,
                                              struct fl_program_order order, const cJSON *env,
                                              GError **error);

/* A key of its `ready` with every port filled in, its own as ${PORT} too; NULL if it has none. */
char *fl_dependency_ready_text(const struct fl_dependency *dependency,
                               const struct fl_trial_state *trial, const char *key);

/* Fails if it has ended by itself, or lost a process for lack of memory. */
bool fl_dependency_check_life(const struct fl_dependency *dependency, struct fl_trial_state *trial,
                              GError **error);

/* Asks it to go, and kills it after a grace unless the run is aborted. `trial` may be NULL. */
void fl_dependency_stop(struct fl_dependency *dependency, fl_lab *lab,
                        struct fl_trial_state *trial);

/* Once it is stopped: removes its cgroup and its folder, and frees it. */
bool fl_dependency_remove(struct fl_dependency *dependency, GError **error);
