/* The series that the runner takes itself: what the container and the target use, and each
 * neighbor's pace. */
#pragma once

#include "lib/error.h"

struct fl_trial_state;

/* A cgroup's counters at the last sample. */
struct fl_cpu_sample {
    double cpu_seconds;
    GHashTable *periods;
};

struct fl_sampler {
    double taken; /* 0 before the first. */
    struct fl_cpu_sample container;
    struct fl_cpu_sample target;
};

/* Takes a sample if one is due. A trial that ends before the first leaves no files. */
bool fl_sampler_tend(struct fl_trial_state *trial, GError **error);

void fl_sampler_clear(struct fl_sampler *sampler);
