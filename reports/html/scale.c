#include "reports/html/scale.h"

#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

/* Keeps every tick, and every difference of two, finite and above zero. */
static const double MAGNITUDE_MAX = 1e100;

static const double SLACK = 1e-9;

struct fl_range fl_range_empty(void)
{
    return (struct fl_range){NAN, NAN};
}

void fl_range_include(struct fl_range *range, double value)
{
    if (!isfinite(value))
        return;
    value = CLAMP(value, -MAGNITUDE_MAX, MAGNITUDE_MAX);
    *range = (struct fl_range){fmin(range->min, value), fmax(range->max, value)};
}

void fl_range_include_range(struct fl_range *range, struct fl_range other)
{
    fl_range_include(range, other.min);
    fl_range_include(range, other.max);
}

/* Whether the range, in steps, takes few enough of them. */
static bool fit(struct fl_scale *scale, double min_steps, double max_steps)
{
    scale->first = floor(min_steps + SLACK);
    double steps = fmax(ceil(max_steps - SLACK) - scale->first, 1);

    scale->steps = (int)fmin(steps, FL_SCALE_STEPS_MAX);
    return steps <= FL_SCALE_STEPS_MAX;
}

struct fl_scale fl_scale_linear(struct fl_range range, const char *unit)
{
    static const double growth[] = {2, 2.5, 2}; /* 1, 2, 5, 10 and so on. */
    bool is_binary = fl_streq(unit, "bytes");
    double min = fmin(range.min, 0);
    double max = fmax(range.max, 0);
    double span = max > min ? fmax(max - min, 1 / MAGNITUDE_MAX) : 1;
    struct fl_scale scale = {.unit = unit, .step = 1};

    if (!is_binary && (!fl_streq(unit, "count") || span < 1))
        scale.step = pow(10, floor(log10(span)) - 1);
    for (int i = 0; !fit(&scale, min / scale.step, (min + span) / scale.step); i++)
        scale.step *= is_binary ? 2 : growth[i % G_N_ELEMENTS(growth)];
    return scale;
}

struct fl_scale fl_scale_log(struct fl_range range, const char *unit)
{
    double base = fl_streq(unit, "bytes") ? 32 : 10;
    double min = log(fmax(range.min, 1 / MAGNITUDE_MAX));
    double max = log(fmax(range.max, 1 / MAGNITUDE_MAX));
    struct fl_scale scale = {
        .unit = unit, .is_log = true, .step = fl_streq(unit, FL_SCALE_RATIO) ? 2 : base};

    while (!fit(&scale, min / log(scale.step), max / log(scale.step)))
        scale.step = scale.step < base ? base : scale.step * base;
    return scale;
}

double fl_scale_percent(const struct fl_scale *scale, double value)
{
    double steps = scale->is_log ? log(value) / log(scale->step) : value / scale->step;

    return fmin(fmax(100 * (steps - scale->first) / scale->steps, 0), 100);
}

double fl_scale_tick(const struct fl_scale *scale, int index)
{
    return scale->is_log ? pow(scale->step, scale->first + index)
                         : scale->step * (scale->first + index);
}

char *fl_scale_label(const struct fl_scale *scale, int index)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    double value = fl_scale_tick(scale, index);
    bool has_unit = fl_streq(scale->unit, "bytes") || fl_streq(scale->unit, "seconds") ||
                    fl_streq(scale->unit, "fraction");
    bool is_large =
        !has_unit && fabs(fl_scale_tick(scale, scale->is_log ? index : scale->steps)) >= 1e4;
    size_t rank = 0;

    if (value == 0)
        return g_strdup("0");
    for (; is_large && fabs(value) >= 1000 && rank + 1 < G_N_ELEMENTS(suffixes); rank++)
        value /= 1000;
    g_autofree char *figure = fl_format_value(value, scale->unit);
    return g_strconcat(figure, suffixes[rank], fl_streq(scale->unit, FL_SCALE_RATIO) ? "×" : "",
                       NULL);
}
