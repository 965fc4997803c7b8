#include "plugins/kit/timeline.h"

#include <math.h>

static const double SAMPLES_MAX = 1e6;

/* A fall must be this large, both ways, to stand out from the noise of a quiet server. */
static const double FALL_RATIO = 1.3;
static const double FALL_SECONDS = 0.00025;

static const double STEADY_SECONDS = 1;
static const double SLOW_SHARE_MAX = 0.1;

enum {
    TREND_SAMPLES_MIN = 30
};

struct sample {
    double due;
    float seconds;
    enum fl_fate fate;
};

struct fl_timeline {
    GArray *samples;
    double kept_share;
    double credit;
};

fl_timeline *fl_timeline_new(double expected_requests)
{
    fl_timeline timeline = {
        .samples = g_array_new(false, false, sizeof(struct sample)),
        .kept_share = fmin(1, SAMPLES_MAX / expected_requests),
    };

    return g_memdup2(&timeline, sizeof timeline);
}

void fl_timeline_free(fl_timeline *timeline)
{
    if (timeline)
        g_array_unref(timeline->samples);
    g_free(timeline);
}

void fl_timeline_add(fl_timeline *timeline, double due, enum fl_fate fate, double seconds)
{
    struct sample sample = {due, (float)seconds, fate};

    timeline->credit += timeline->kept_share;
    if (timeline->credit < 1)
        return;
    timeline->credit -= 1;
    g_array_append_val(timeline->samples, sample);
}

static const struct sample *sample_at(const GArray *samples, guint index)
{
    return &g_array_index(samples, struct sample, index);
}

static struct fl_tally *tally_between(const fl_timeline *timeline, double from, double until)
{
    struct fl_tally *tally = g_new0(struct fl_tally, 1);

    for (guint i = 0; i < timeline->samples->len; i++) {
        const struct sample *sample = sample_at(timeline->samples, i);
        if (sample->due >= from && sample->due < until)
            fl_tally_add(tally, sample->fate, sample->seconds);
    }
    return tally;
}

double fl_timeline_latency(const fl_timeline *timeline, double from, double until, double fraction)
{
    g_autofree struct fl_tally *tally = tally_between(timeline, from, until);

    return fl_tally_latency(tally, fraction);
}

double fl_timeline_error_rate(const fl_timeline *timeline, double from)
{
    g_autofree struct fl_tally *tally = tally_between(timeline, from, INFINITY);

    return (double)fl_tally_errors(tally) / (double)fl_tally_ended(tally);
}

static int compare_due(const void *left, const void *right)
{
    double difference = ((const struct sample *)left)->due - ((const struct sample *)right)->due;

    return (difference > 0) - (difference < 0);
}

/* Unlike a median, it does not leap between the kinds of request in a mix. */
static double geometric_mean(const GArray *logarithms, guint start, guint count)
{
    double sum = 0;

    for (guint i = start; i < start + count; i++)
        sum += g_array_index(logarithms, double, i);
    return exp(sum / count);
}

bool fl_timeline_is_falling(fl_timeline *timeline, double from, double until)
{
    g_autoptr(GArray) logarithms = g_array_new(false, false, sizeof(double));

    g_array_sort(timeline->samples, compare_due);
    for (guint i = 0; i < timeline->samples->len; i++) {
        const struct sample *sample = sample_at(timeline->samples, i);
        double logarithm = log(fmax(sample->seconds, 1e-6));
        if (sample->due >= from && sample->due < until && sample->fate != FL_FATE_FAILED)
            g_array_append_val(logarithms, logarithm);
    }
    if (logarithms->len < TREND_SAMPLES_MIN)
        return false;
    guint third = logarithms->len / 3;
    double first = geometric_mean(logarithms, 0, third);
    double last = geometric_mean(logarithms, logarithms->len - third, third);
    return first >= FALL_RATIO * last && first >= last + FALL_SECONDS;
}

/* slow_before[i] counts the slow requests among the first i. */
static bool is_mostly_normal(const guint *slow_before, guint start, guint end)
{
    return slow_before[end] - slow_before[start] <= SLOW_SHARE_MAX * (end - start);
}

double fl_timeline_recovery(fl_timeline *timeline, double since, double normal_seconds)
{
    const GArray *samples = timeline->samples;
    g_autofree guint *slow_before = g_new0(guint, samples->len + 1);
    guint steady_end = 0;

    g_array_sort(timeline->samples, compare_due);
    for (guint i = 0; i < samples->len; i++)
        slow_before[i + 1] = slow_before[i] + (sample_at(samples, i)->fate != FL_FATE_SERVED ||
                                               sample_at(samples, i)->seconds > normal_seconds);
    for (guint i = 0; i < samples->len; i++) {
        double due = sample_at(samples, i)->due;
        while (steady_end < samples->len &&
               sample_at(samples, steady_end)->due < due + STEADY_SECONDS)
            steady_end++;
        /* A few quick answers just before the end prove nothing. */
        if (steady_end == samples->len)
            break;
        if (due >= since && is_mostly_normal(slow_before, i, i + 1) &&
            is_mostly_normal(slow_before, i, steady_end) &&
            is_mostly_normal(slow_before, i, samples->len))
            return due - since;
    }
    return NAN;
}
