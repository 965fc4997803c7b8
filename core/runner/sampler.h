/* The series that the runner takes itself: the container's use, and each neighbor's pace. */
#pragma once

#include "lib/error.h"

struct fl_trial_state;

/* The container's counters at the last sample. */
struct fl_sampler {
    double taken;
    double cpu_seconds;
    double periods;
    double throttled_periods;
};

/* Takes a sample if one is due. A trial that ends before the first leaves no files. */
bool fl_sampler_tend(struct fl_trial_state *trial, GError **error);
