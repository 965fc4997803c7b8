/* One trial: a fresh container, and one callback of the plugin. */
#pragma once

#include "containers/injector.h"
#include "core/host/worker.h"
#include "core/plan/plan.h"
#include "core/runner/lab.h"
#include "core/runner/log.h"
#include "core/runner/sampler.h"
#include "core/runner/site.h"
#include "core/store/store.h"

#include <faultlab/plugin.h>

struct fl_trial_setup {
    fl_lab *lab;
    const fl_store *store;
    const fl_plan *plan;
    fl_worker *worker;
    cJSON *entry;
    const char *entry_folder; /* Relative to the result folder. */
    int arm_index;
    const char *arm_dir;
    int round; /* -1 for prepare(). */
    guint32 seed;
    GPtrArray *kept_dependencies; /* Those that go on running between the scenario's trials. */
};

/* Returns the trial's record. If it is no evidence, `error` says why, unless it was aborted. */
cJSON *fl_trial_run(const struct fl_trial_setup *setup, GError **error);

/* The rest is for the files that make up a trial. */

struct fl_program;
struct fl_target_watch;
struct fl_watch_post;

/* Whose failure it is, if not the workload's or the plugin's. */
struct fl_blame {
    const char *role; /* "neighbor", "dependency" or "command"; NULL if there is none. */
    const char *name;
    char *log; /* Relative to the result folder, or NULL. */
};

struct fl_trial_state {
    struct fl_trial_setup setup;
    const struct fl_planned_arm *arm;
    const GPtrArray *secrets;
    struct fl_site site;
    fl_cgroup *helpers;  /* Made on first use. */
    GPtrArray *programs; /* The neighbors' and the dependencies' too. */
    GPtrArray *neighbors;
    GPtrArray *dependencies;
    cJSON *ports; /* Theirs, by name. */
    bool are_faults_due;
    bool has_hooks_to_close;
    struct fl_target_watch *target; /* NULL without one. */
    struct fl_watch_post *posts;    /* One for each guard; NULL until the first is armed. */
    double overdue; /* Requests that wait for an answer, by the plugin's last word. */
    struct fl_journal_mark journal_mark; /* From before its first change. */
    fl_injector *injector;               /* For all its workloads together. */
    struct fl_log_budget log_budget;
    GHashTable *series; /* From name to open file. */
    size_t series_bytes;
    int plugin_series;
    struct fl_sampler sampler;
    GHashTable *file_names;
    cJSON *record;
    cJSON *metrics;
    double started;
    double next_tick;
    bool is_window_opening;
    double window_opened; /* NaN until then. */
    double anon_peak_bytes;
    struct fl_program *awaited; /* The plugin waits for this one until `awaited_until`. */
    double awaited_until;
    bool is_pressing;  /* On what faultlab did not create. */
    bool is_abandoned; /* The plugin is not answered again. */
    bool has_timed_out;
    bool is_done;
    enum fl_status status;
    GError *failure; /* The first. */
    struct fl_blame blame;
};

/* Takes over `failure`, which may be NULL, and keeps it if it is the first. */
void fl_trial_fail(struct fl_trial_state *trial, GError *failure);

/* Likewise, and names the culprit, whose `program` may be NULL. Returns false. */
bool fl_trial_blame(struct fl_trial_state *trial, const char *role, const char *name,
                    const struct fl_program *program, GError *failure);

/* The cgroup of all that runs without limits. */
const fl_cgroup *fl_trial_pen(struct fl_trial_state *trial, GError **error);

/* The arm's part of the result. */
cJSON *fl_trial_arm_record(const struct fl_trial_state *trial);

/* Those of its workloads; NULL if there are none, as in prepare(). */
const GArray *fl_trial_syscall_rules(const struct fl_trial_state *trial);

void fl_trial_sample_memory(struct fl_trial_state *trial);

/* Creates a file of this trial's in the result folder, under a name that it has not used yet. */
int fl_trial_create_file(struct fl_trial_state *trial, const char *name, char **ret_relative_path,
                         GError **error);
