/* The requests that ended in the last second, kept in slices of a tenth. */
#pragma once

#include "plugins/kit/tally.h"

enum {
    FL_RECENT_SLICES_PER_SECOND = 10
};

/* Zeroed, it is empty. Times are seconds from any origin, not negative, and never go back. */
struct fl_recent {
    int64_t newest_slice;
    struct fl_tally slices[FL_RECENT_SLICES_PER_SECOND + 1];
};

void fl_recent_add(struct fl_recent *recent, double now, enum fl_fate fate, double seconds);

/* Sums the slice that holds `now` and the whole second before that slice. */
void fl_recent_sum(struct fl_recent *recent, double now, struct fl_tally *ret_sum);

/* When the slice after the one that holds `now` begins. */
double fl_recent_next_slice(double now);
