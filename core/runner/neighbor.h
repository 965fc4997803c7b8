/* One neighbor in one trial: its start, the proof that it works, its stop and its report. */
#pragma once

#include "core/runner/program.h"

struct fl_neighbor {
    const struct fl_planned_neighbor *plan;
    struct fl_tool_job job;
    struct fl_program *program; /* NULL until it is started. */
    char *host_folder; /* Beneath its dir, if it has one. It sees that as the job's folder. */
    int host_folder_fd;
    double work;
    double last_progress;
    double sampled_work; /* `work` and the job's `work_counted` at the last sample. */
    double sampled_work_counted;
    double working_since; /* These three are NaN until then. */
    double counted_since; /* It works, and the window is open. */
    double stopped;
};

/* Makes its cgroup and its scratch file, so that it starts at once later. The trial owns it. */
bool fl_neighbor_add(struct fl_trial_state *trial, const struct fl_planned_neighbor *plan,
                     GError **error);

/* Writes its file in its dir. That is pressure already, so it waits for the window to be asked for.
 */
bool fl_neighbor_settle_in_dir(struct fl_neighbor *neighbor, struct fl_trial_state *trial,
                               GError **error);

/* If someone has renamed its dir since, the journal learns where its folder is now. */
bool fl_neighbor_journal_move(const struct fl_neighbor *neighbor, fl_journal *journal,
                              GError **error);

/* The errors of these three say what the neighbor did, and leave it to the caller to name it. */
bool fl_neighbor_start(struct fl_neighbor *neighbor, struct fl_trial_state *trial, GError **error);

/* Looks at its progress. Fails if it has ended, lost a worker or fallen silent. */
bool fl_neighbor_watch(struct fl_neighbor *neighbor, GError **error);

/* Waits for its end, and records its metrics. Fails unless it worked up to its stop. */
bool fl_neighbor_report(struct fl_neighbor *neighbor, struct fl_trial_state *trial, GError **error);

/* Once it is stopped. One that never got to work has none. */
void fl_neighbor_record_times(const struct fl_neighbor *neighbor,
                              const struct fl_trial_state *trial);

/* From now on its work counts. Only the first call does anything. */
void fl_neighbor_begin_counting(struct fl_neighbor *neighbor);

/* Whether it counts, but for too short a time to tell if it works. It is not to be stopped yet. */
bool fl_neighbor_is_unproven(const struct fl_neighbor *neighbor);

/* Does not wait. Only the first call counts. */
void fl_neighbor_stop(struct fl_neighbor *neighbor);

void fl_neighbor_free(struct fl_neighbor *neighbor);
