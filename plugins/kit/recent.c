#include "plugins/kit/recent.h"

#include <glib.h>

static int64_t slice_at(double time)
{
    /* The nudge keeps a slice's own start from rounding down into the slice before. */
    return (int64_t)(time * FL_RECENT_SLICES_PER_SECOND + 1e-6);
}

static struct fl_tally *advance_to(struct fl_recent *recent, double now)
{
    const int64_t ring_size = G_N_ELEMENTS(recent->slices);

    while (recent->newest_slice < slice_at(now))
        memset(&recent->slices[++recent->newest_slice % ring_size], 0, sizeof(struct fl_tally));
    return &recent->slices[recent->newest_slice % ring_size];
}

void fl_recent_add(struct fl_recent *recent, double now, enum fl_fate fate, double seconds)
{
    fl_tally_add(advance_to(recent, now), fate, seconds);
}

void fl_recent_sum(struct fl_recent *recent, double now, struct fl_tally *ret_sum)
{
    advance_to(recent, now);
    memset(ret_sum, 0, sizeof *ret_sum);
    for (size_t i = 0; i < G_N_ELEMENTS(recent->slices); i++)
        fl_tally_merge(ret_sum, &recent->slices[i]);
}

double fl_recent_next_slice(double now)
{
    return (double)(slice_at(now) + 1) / FL_RECENT_SLICES_PER_SECOND;
}
