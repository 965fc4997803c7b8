#include "plugins/kit/tally.h"

#include <math.h>

void fl_tally_add(struct fl_tally *tally, enum fl_fate fate, double seconds)
{
    tally->counts[fate]++;
    fl_histogram_add(&tally->all, seconds);
    if (fate != FL_FATE_FAILED)
        fl_histogram_add(&tally->without_failed, seconds);
}

void fl_tally_merge(struct fl_tally *sum, const struct fl_tally *part)
{
    for (int fate = 0; fate < FL_FATE_COUNT; fate++)
        sum->counts[fate] += part->counts[fate];
    fl_histogram_merge(&sum->all, &part->all);
    fl_histogram_merge(&sum->without_failed, &part->without_failed);
}

int64_t fl_tally_ended(const struct fl_tally *tally)
{
    return tally->counts[FL_FATE_SERVED] + fl_tally_errors(tally);
}

int64_t fl_tally_errors(const struct fl_tally *tally)
{
    return tally->counts[FL_FATE_FAILED] + tally->counts[FL_FATE_UNFINISHED];
}

double fl_tally_latency(const struct fl_tally *tally, double fraction)
{
    if (tally->without_failed.count == 0)
        return NAN;
    return fmax(fl_histogram_quantile(&tally->without_failed, fraction),
                fl_histogram_quantile(&tally->all, fraction));
}
