/* Durations in a fixed space: each bucket is 1% wider than the last, from 1 µs to over a day. */
#pragma once

#include <stdint.h>

enum {
    FL_HISTOGRAM_BUCKETS = 2560
};

/* Zeroed, it is empty. */
struct fl_histogram {
    int64_t count;
    double max_seconds;
    int64_t buckets[FL_HISTOGRAM_BUCKETS];
};

void fl_histogram_add(struct fl_histogram *histogram, double seconds);

void fl_histogram_merge(struct fl_histogram *sum, const struct fl_histogram *part);

/* By nearest rank, rounded up by at most 1%, and never above the maximum. NaN if it is empty. */
double fl_histogram_quantile(const struct fl_histogram *histogram, double fraction);
