/* A whole run: its scenarios one after another, the clean-up, and the record of it all. */
#pragma once

#include "core/compare/pair.h"
#include "core/plan/plan.h"
#include "core/runner/abort.h"
#include "core/store/store.h"

typedef struct fl_run fl_run;

struct fl_run_setup {
    const fl_machine *machine;
    const GPtrArray *plans; /* What they need of the host is all that the run will get. */
    fl_store *store;
    cJSON *result;
    guint32 seed;
    struct fl_run_terms terms;
};

fl_run *fl_run_begin(const struct fl_run_setup *setup);

/* These settle the plans, complete their entries in the result, and save that. */
enum fl_verdict fl_run_scenario(fl_run *run, fl_plan *plan, cJSON *entry);
void fl_run_pair(fl_run *run, fl_plan *const plans[2], cJSON *const entries[2],
                 const struct fl_gate *gate);

bool fl_run_is_aborted(const fl_run *run);

/* Cleans up, completes the result, frees the run and returns the exit code. */
int fl_run_end(fl_run *run, enum fl_verdict verdict);
