/* Plots of one row each: an arm's trials as dots, and a ratio with its interval. */
#pragma once

#include "reports/html/parts.h"

/* A strip for each of these arms of the entry, with the bounds on it, over one axis. */
void fl_strips_trials(GString *out, const cJSON *entry, const char *metric, const GPtrArray *arms);

struct fl_ratio_strip {
    const char *top;
    const char *bottom;
    const cJSON *figures; /* With `ratio`, and perhaps `low` and `high`. */
    double at_least;      /* NaN for none. */
    double at_most;
    const char *role;
};

/* A strip for each struct fl_ratio_strip, over one axis. */
void fl_strips_ratios(GString *out, const GArray *ratios);

#define FL_STRIPS_LEGEND                                                                           \
    "Each dot is a trial, and the upright bar their median. A ratio's bar is its interval. A "     \
    "dashed line is a bound, and the tinted side of it meets it."
