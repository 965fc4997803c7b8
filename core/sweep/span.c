#include "core/sweep/span.h"

#include "lib/io.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

static const double STEPS_MAX = 1e15;

static bool store(struct fl_span *span, double low, double high, const char *prefix,
                  const char *suffix)
{
    span->low = low;
    span->high = high;
    span->prefix = g_strdup(prefix);
    span->suffix = g_strdup(suffix);
    return true;
}

static bool read_cpus(struct fl_span *span, const char *low, const char *high, GError **error)
{
    int64_t ends[2];

    return fl_parse_cpu(low, &ends[0], error) && fl_parse_cpu(high, &ends[1], error) &&
           store(span, (double)ends[0], (double)ends[1], "", "m");
}

static bool read_bytes(struct fl_span *span, const char *low, const char *high)
{
    int64_t ends[2];

    if (!fl_parse_bytes(low, &ends[0], NULL) || !fl_parse_bytes(high, &ends[1], NULL))
        return false;
    bool is_large = (size_t)MAX(ends[0], ends[1]) >= 16 * FL_MIB;
    double step = is_large ? FL_MIB : 1024;
    return store(span, (double)ends[0] / step, (double)ends[1] / step, "", is_large ? "Mi" : "Ki");
}

static bool read_times(struct fl_span *span, const char *low, const char *high)
{
    double ends[2];

    return fl_parse_duration(low, &ends[0], NULL) && fl_parse_duration(high, &ends[1], NULL) &&
           store(span, round(ends[0] * 1e9) / 1e6, round(ends[1] * 1e9) / 1e6, "", "ms");
}

/* Two texts that differ only in their last number, such as -Xmx64m and -Xmx512m. */
static bool read_alike(struct fl_span *span, const char *low, const char *high)
{
    static const char pattern[] = "\\A(.*?)(\\d+)(?:\\.(\\d{1,9}))?(\\D*)\\z";
    g_auto(GStrv) left = g_regex_split(fl_pattern(pattern), low, 0);
    g_auto(GStrv) right = g_regex_split(fl_pattern(pattern), high, 0);

    if (g_strv_length(left) < 5 || g_strv_length(right) < 5 || !fl_streq(left[1], right[1]) ||
        !fl_streq(left[4], right[4]))
        return false;
    span->decimals = (int)MAX(strlen(left[3]), strlen(right[3]));
    double scale = pow(10, span->decimals);
    return store(span, round(g_ascii_strtod(low + strlen(left[1]), NULL) * scale),
                 round(g_ascii_strtod(high + strlen(right[1]), NULL) * scale), left[1], left[4]);
}

bool fl_span_read(struct fl_span *span, const char *path, const char *low, const char *high,
                  GError **error)
{
    double number;
    bool are_plain = fl_parse_decimal(low, &number) && fl_parse_decimal(high, &number);
    /* It is minutes to us, and megabytes to fio. */
    bool are_unclear = g_str_has_suffix(low, "m") && g_str_has_suffix(high, "m");

    if (g_str_has_suffix(path, "cpu_request") || g_str_has_suffix(path, "cpu_limit"))
        return read_cpus(span, low, high, error);
    if (!are_plain && !are_unclear && (read_bytes(span, low, high) || read_times(span, low, high)))
        return true;
    if (!read_alike(span, low, high))
        return fl_fail(
            error,
            "\"%.80s\" and \"%.80s\" are not two amounts of one kind; write ends such as "
            "1Gi..4Gi, 10ms..2s or 1..64",
            low, high);
    return fmax(span->low, span->high) <= STEPS_MAX ||
           fl_fail(error, "an end is over the limit of %g steps; narrow the range", STEPS_MAX);
}

void fl_span_clear(struct fl_span *span)
{
    g_clear_pointer(&span->prefix, g_free);
    g_clear_pointer(&span->suffix, g_free);
}

double fl_span_middle(const struct fl_span *span)
{
    double first = floor(span->low) + 1;
    double last = ceil(span->high) - 1;

    return first > last ? NAN : floor((first + last) / 2);
}

char *fl_span_format(const struct fl_span *span, double steps)
{
    return g_strdup_printf("%s%.*f%s", span->prefix, span->decimals,
                           steps / pow(10, span->decimals), span->suffix);
}
