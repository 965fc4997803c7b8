/* What became of a set of requests, and how long they took. */
#pragma once

#include "plugins/kit/histogram.h"

enum fl_fate {
    FL_FATE_SERVED,     /* Answered with an expected status. */
    FL_FATE_FAILED,     /* Answered with another, or its connection failed. */
    FL_FATE_UNFINISHED, /* Given up at its timeout. */
    FL_FATE_OVERDUE,    /* Still waiting. */
    FL_FATE_COUNT,
};

/* Zeroed, it is empty. */
struct fl_tally {
    int64_t counts[FL_FATE_COUNT];
    struct fl_histogram all;
    struct fl_histogram without_failed;
};

void fl_tally_add(struct fl_tally *tally, enum fl_fate fate, double seconds);

void fl_tally_merge(struct fl_tally *sum, const struct fl_tally *part);

/* The requests that are no longer waiting. */
int64_t fl_tally_ended(const struct fl_tally *tally);

/* The failed and the unfinished. */
int64_t fl_tally_errors(const struct fl_tally *tally);

/* Failures can raise a quantile, but never lower it. NaN if there is nothing but failures. */
double fl_tally_latency(const struct fl_tally *tally, double fraction);
