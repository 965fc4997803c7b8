#include "plugins/kit/histogram.h"

#include <math.h>

static const double FIRST_EDGE_SECONDS = 1e-6;
static const double GROWTH = 1.01;

enum {
    LAST_BUCKET = FL_HISTOGRAM_BUCKETS - 1
};

static int bucket_of(double seconds)
{
    double steps = log(fmax(seconds / FIRST_EDGE_SECONDS, 1)) / log(GROWTH);

    return (int)fmin(ceil(steps), LAST_BUCKET);
}

static double upper_edge(int bucket)
{
    return bucket == LAST_BUCKET ? INFINITY : FIRST_EDGE_SECONDS * pow(GROWTH, bucket);
}

void fl_histogram_add(struct fl_histogram *histogram, double seconds)
{
    histogram->buckets[bucket_of(seconds)]++;
    histogram->count++;
    histogram->max_seconds = fmax(histogram->max_seconds, seconds);
}

void fl_histogram_merge(struct fl_histogram *sum, const struct fl_histogram *part)
{
    for (int bucket = 0; bucket < FL_HISTOGRAM_BUCKETS; bucket++)
        sum->buckets[bucket] += part->buckets[bucket];
    sum->count += part->count;
    sum->max_seconds = fmax(sum->max_seconds, part->max_seconds);
}

double fl_histogram_quantile(const struct fl_histogram *histogram, double fraction)
{
    int64_t rank = (int64_t)fmax(ceil(fraction * (double)histogram->count), 1);

    for (int bucket = 0; bucket < FL_HISTOGRAM_BUCKETS; bucket++) {
        rank -= histogram->buckets[bucket];
        if (rank <= 0)
            return fmin(upper_edge(bucket), histogram->max_seconds);
    }
    return NAN;
}
