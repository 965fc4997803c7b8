/* One scenario, ready for trials: its plugin child, its arms' folders and what they share. */
#pragma once

#include "core/host/worker.h"
#include "core/plan/plan.h"
#include "core/runner/activity.h"
#include "core/runner/lab.h"
#include "core/runner/progress.h"
#include "core/scenario/fields.h"
#include "core/store/store.h"

struct fl_stage_setup {
    fl_lab *lab;
    fl_store *store;
    cJSON *result; /* Saved from time to time; `entry` is part of it. */
    const fl_plan *plan;
    cJSON *entry;
    const char *entry_folder;
    guint32 seed;
    struct fl_progress *progress;
    struct fl_activity run_start;
};

struct fl_stage {
    struct fl_stage_setup setup;
    fl_cgroup *pen;
    fl_worker *worker;
    char *scratch;
    char *arm_dirs[FL_ARMS_MAX];
    GPtrArray *kept_dependencies; /* The caller's, and empty at first. Stages may share it. */
};

bool fl_stage_open(struct fl_stage *stage, GError **error);

bool fl_stage_prepares(const struct fl_stage *stage);

/* Records one trial. False on a failure, which sets `error`, or on an abort, which does not. */
bool fl_stage_run_trial(struct fl_stage *stage, int arm_index, struct fl_turn *turn,
                        GError **error);

/* Also after a failure to open. */
bool fl_stage_close(struct fl_stage *stage, GError **error);

void fl_shuffle(int *order, int count, GRand *random);
