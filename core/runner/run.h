/* A whole run: its scenarios one after another, the clean-up, and the record of it all. */
#pragma once

#include "core/plan/plan.h"
#include "core/runner/store.h"

struct fl_run_setup {
    const fl_machine *machine;
    const GPtrArray *plans;
    fl_store *store;
    cJSON *result;
    guint32 seed;
    void (*on_scenario_end)(const cJSON *entry, const cJSON *result, const char *folder);
};

/* Completes the result, and returns the exit code. */
int fl_run(const struct fl_run_setup *setup);
