/* One scenario: its plugin child, and shuffled rounds of trials until there is a verdict. */
#pragma once

#include "core/plan/plan.h"
#include "core/runner/lab.h"
#include "core/runner/store.h"

struct fl_rounds_setup {
    fl_lab *lab;
    fl_store *store;
    const cJSON *result; /* Saved from time to time; `entry` is part of it. */
    const fl_plan *plan;
    cJSON *entry;
    const char *entry_folder;
    guint32 seed;
};

/* Completes the entry, except for the reason why it was aborted. */
enum fl_verdict fl_rounds_run(const struct fl_rounds_setup *setup);
