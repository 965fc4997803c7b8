#include "core/judge/stats.h"

#include <glib.h>
#include <math.h>

enum {
    EXACT_COUNT_MAX = 50,
    FULL_LEVEL_ROUNDS = 20,
};

static const double LEVEL = 0.01;

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;

    return (a > b) - (a < b);
}

static void sort(struct fl_sample sample)
{
    qsort(sample.values, sample.count, sizeof *sample.values, ascending);
}

double fl_stats_median(struct fl_sample sample)
{
    sort(sample);
    return sample.values[(sample.count - 1) / 2] / 2 + sample.values[sample.count / 2] / 2;
}

/*
 * The orderings with U = u are counted by the coefficient of q^u in the Gaussian binomial
 * (m+n choose m). The counts fit in 128 bits, and wrap-around on the way cancels out.
 */
static int64_t exact_critical_u(size_t m, size_t n, double level)
{
    unsigned __int128 ways[EXACT_COUNT_MAX * EXACT_COUNT_MAX + 1];
    unsigned __int128 total = 1;
    size_t half = m * n / 2;

    memset(ways, 0, (half + 1) * sizeof *ways);
    ways[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t u = half; u >= n + i; u--)
            ways[u] -= ways[u - n - i];
        for (size_t u = i; u <= half; u++)
            ways[u] += ways[u - i];
        total = total * (n + i) / i;
    }

    unsigned __int128 tail = 0;
    size_t u = 0;
    for (; u <= half; u++) {
        tail += ways[u];
        if ((double)tail / (double)total > level)
            break;
    }
    return (int64_t)u - 1;
}

/* The z that a standard normal variable exceeds with this probability. */
static double normal_quantile(double probability)
{
    double low = 0;
    double high = 40;

    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) / 2 > probability ? &low : &high) = middle;
    }
    return high;
}

int64_t fl_stats_critical_u(size_t m, size_t n, double level)
{
    if (m <= EXACT_COUNT_MAX && n <= EXACT_COUNT_MAX)
        return exact_critical_u(m, n, level);

    double pairs = (double)m * (double)n;
    double deviation = sqrt(pairs * (double)(m + n + 1) / 12);
    return (int64_t)fmax(floor(pairs / 2 - normal_quantile(level) * deviation - 0.5), -1);
}

int fl_stats_fewest_for(double level)
{
    int count = 1;

    while (fl_stats_critical_u(count, count, level) < 0)
        count++;
    return count;
}

static double log_choose(double n, double k)
{
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
}

double fl_stats_chance_of_rise(struct fl_share before, struct fl_share after)
{
    int hits = before.hits + after.hits;
    double log_total = log_choose(before.trials + after.trials, hits);
    double chance = 0;

    for (int late = after.hits; late <= MIN(hits, after.trials); late++)
        chance += exp(log_choose(after.trials, late) + log_choose(before.trials, hits - late) -
                      log_total);
    return chance;
}

static double divide(double top, double bottom)
{
    if (bottom == 0)
        return top == 0 ? 1 : INFINITY;
    return top / bottom;
}

/* A ratio grows with its top and shrinks with its bottom, so one sweep counts all pairs. */
static int64_t pairs_at_most(struct fl_sample top, struct fl_sample bottom, double limit)
{
    int64_t count = 0;
    size_t first = 0;

    for (size_t i = 0; i < top.count; i++) {
        while (first < bottom.count && divide(top.values[i], bottom.values[first]) > limit)
            first++;
        count += (int64_t)(bottom.count - first);
    }
    return count;
}

/*
 * The rank-th smallest pairwise ratio, from 1, without listing what may be billions of pairs.
 * Doubles that are not negative sort as their bits do, so bisecting those finds it exactly.
 */
static double ranked_ratio(struct fl_sample top, struct fl_sample bottom, int64_t rank)
{
    union bits {
        double value;
        uint64_t order;
    } low = {.value = 0}, high = {.value = INFINITY};

    while (low.order < high.order) {
        union bits middle = {.order = low.order + (high.order - low.order) / 2};
        if (pairs_at_most(top, bottom, middle.value) >= rank)
            high = middle;
        else
            low.order = middle.order + 1;
    }
    return low.value;
}

struct fl_ratio fl_stats_ratio(struct fl_sample top, struct fl_sample bottom, double level)
{
    int64_t pairs = (int64_t)(top.count * bottom.count);
    int64_t critical = fl_stats_critical_u(top.count, bottom.count, level);

    sort(top);
    sort(bottom);
    return (struct fl_ratio){
        .estimate = ranked_ratio(top, bottom, (pairs + 1) / 2) / 2 +
                    ranked_ratio(top, bottom, pairs / 2 + 1) / 2,
        .low = critical < 0 ? NAN : ranked_ratio(top, bottom, critical + 1),
        .high = critical < 0 ? NAN : ranked_ratio(top, bottom, pairs - critical),
    };
}

/*
 * Each look is another chance to be wrong. The default sixteen use up about 4%, so later ones get
 * a level that shrinks fast enough for the total to stay under 5%, whatever max_trials is.
 */
double fl_stats_level(int rounds, int first_look)
{
    double full_level_rounds = MAX(first_look, FULL_LEVEL_ROUNDS);

    return rounds <= full_level_rounds ? LEVEL : LEVEL / 5 * full_level_rounds / rounds;
}
