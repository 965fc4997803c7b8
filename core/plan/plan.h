/* A scenario fitted to this host. But for what its images hold, nothing has to change for that. */
#pragma once

#include "containers/disk.h"
#include "containers/limits.h"
#include "containers/node.h"
#include "containers/target.h"
#include "core/neighbors/tool.h"
#include "core/plan/interior.h"
#include "core/scenario/scenario.h"
#include "lib/result.h"
#include "lib/user.h"

struct fl_planned_neighbor {
    const char *name;
    const struct fl_tool *tool;
    char *program; /* NULL if the tool is not installed. */
    const cJSON *options;
    int64_t file_bytes;   /* 0 if it uses no disk. */
    const char *dir;      /* Where on the host that file goes, or NULL for the scratch disk. */
    double queue_seconds; /* How long it may have to wait on that one behind all the neighbors. */
    double start_seconds;
    double duration_seconds; /* Infinity for the rest of the window. */
    struct fl_limits limits;
    GArray *settings;
};

struct fl_planned_fault {
    const char *action; /* NULL if there is none. */
    double start_seconds;
    double duration_seconds; /* Infinity for the rest of the window. */
    struct fl_limits limits;
};

struct fl_planned_dependency {
    const char *name;
    GStrv argv; /* An image's is empty until the plan is settled. */
    struct fl_interior interior;
    const cJSON *ready;
    bool is_kept; /* From one trial to the next. */
    struct fl_limits limits;
    GArray *settings;
    struct fl_planned_fault fault;
};

struct fl_planned_target {
    bool is_named;
    bool is_tightened;
    struct fl_target_query query;
    struct fl_limits limits;
};

struct fl_planned_arm {
    const fl_arm *arm;
    GError *obstacle; /* Why this host cannot run it, or NULL. */
    fl_jdk *jdk;
    GStrv jvm_args;
    cJSON *params; /* With an image's entry point, once the plan is settled. */
    struct fl_interior interior;
    const fl_user *user; /* Of helpers and neighbors, and of a workload that has the host's root. */
    struct fl_node node;
    char *node_cpuset;
    GArray *syscall_rules; /* NULL if it has none. */
    bool completes_proc_cgroups;
    struct fl_limits limits;
    GArray *settings;    /* NULL if the host has no cgroups. */
    struct fl_disk disk; /* Its size is 0 if there is none. */
    struct fl_planned_neighbor *neighbors;
    int neighbor_count;
    struct fl_planned_dependency *dependencies;
    int dependency_count;
    struct fl_planned_target target;
};

typedef struct fl_plan {
    const fl_scenario *scenario;
    struct fl_planned_arm *arms;
    int arm_count;
    GError *obstacle;     /* Why the scenario cannot run at all, or NULL. */
    unsigned controllers; /* What its runnable arms need. */
    bool has_disk;        /* Whether one of them has a scratch disk. */
    bool has_neighbors;
    bool has_unaffected_jdk;
    GPtrArray *notes;
} fl_plan;

fl_plan *fl_plan_make(const fl_scenario *scenario, fl_machine *machine);
void fl_plan_free(fl_plan *plan);

/* Whether it has yet to be settled before it can run. */
bool fl_plan_has_images(const fl_plan *plan);

/* Fetches its images, and decides what depends on them. It may then have an obstacle. */
void fl_plan_settle(fl_plan *plan, fl_images *images, const fl_machine *machine);

/* A sentence for the report. Repeats are dropped. */
void fl_plan_note(fl_plan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether every arm that the expectation names will run. */
bool fl_plan_can_judge(const fl_plan *plan, const struct fl_expectation *expectation);

/* The seconds that a round may take: by `trial_time`, or else by the declared phases. */
double fl_plan_guess_round(const fl_plan *plan);
