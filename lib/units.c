#include "lib/units.h"

#include "lib/text.h"

#include <math.h>

/* In rising order. Kubernetes spells the decimal kilo "k" and the binary one "Ki". */
static const char DECIMAL_PREFIXES[] = "kMGTPE";
static const char BINARY_PREFIXES[] = "KMGTPE";

/* An API server stores 1.2Gi as 1288490188800m. Under a megabyte, "m" is a slip for "Mi". */
static const double MILLIBYTES_MIN = 1e9;

enum {
    DIGITS_MAX = 19
};

/* The value is digits * 10^exponent, times whatever the suffix stands for. */
struct quantity {
    uint64_t digits;
    int exponent;
    char number[32]; /* As typed, for suggestions. */
    char suffix[16];
};

static bool split_quantity(const char *text, struct quantity *quantity)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const char *at = trimmed + (trimmed[0] == '+');
    bool in_fraction = false;
    int digit_count = 0;

    for (; g_ascii_isdigit(*at) || (*at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
            continue;
        }
        if (++digit_count > DIGITS_MAX)
            return false;
        quantity->digits = quantity->digits * 10 + (uint64_t)(*at - '0');
        quantity->exponent -= in_fraction;
    }
    g_snprintf(quantity->number, sizeof quantity->number, "%.*s", (int)(at - trimmed), trimmed);

    gint64 exponent;
    if (g_ascii_tolower(*at) == 'e' &&
        g_ascii_string_to_signed(at + 1, 10, -99, 99, &exponent, NULL)) {
        quantity->exponent += (int)exponent;
        return digit_count > 0;
    }
    at += strspn(at, " ");
    return digit_count > 0 &&
           g_strlcpy(quantity->suffix, at, sizeof quantity->suffix) < sizeof quantity->suffix;
}

static bool scale_rounding_up(const char *text, const struct quantity *quantity, int power_of_ten,
                              int power_of_two, int64_t *ret_value, GError **error)
{
    unsigned __int128 value = (unsigned __int128)quantity->digits << power_of_two;
    int exponent = quantity->exponent + power_of_ten;

    for (; exponent > 0 && value <= INT64_MAX; exponent--)
        value *= 10;
    for (; exponent < 0; exponent++)
        value = (value + 9) / 10;
    if (value > INT64_MAX)
        return fl_fail(error, "\"%s\" is too large; use a smaller amount", text);
    *ret_value = (int64_t)value;
    return true;
}

/* `spellings` is a list such as " s sec second ", matched in any letter case. */
static bool is_spelled(const char *word, const char *spellings)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    g_autofree char *padded = g_strdup_printf(" %s ", lower);

    return !strchr(word, ' ') && strstr(spellings, padded);
}

bool fl_parse_cpu(const char *text, int64_t *ret_millicores, GError **error)
{
    struct quantity quantity = {0};
    const char *suffix = quantity.suffix;
    int power;

    if (!split_quantity(text, &quantity))
        goto invalid;
    if (!suffix[0] || is_spelled(suffix, " core cores cpu cpus vcpu vcpus "))
        power = 3;
    else if (fl_streq(suffix, "m") || is_spelled(suffix, " millicore millicores millicpu "))
        power = 0;
    else if (fl_streq(suffix, "u"))
        power = -3;
    else if (fl_streq(suffix, "n"))
        power = -6;
    else if (is_spelled(suffix, " m mi "))
        return fl_fail(error, "\"%s\" means millions of CPUs in Kubernetes; did you mean \"%sm\"?",
                       text, quantity.number);
    else
        goto invalid;
    return scale_rounding_up(text, &quantity, power, 0, ret_millicores, error);
invalid:
    return fl_fail(error,
                   "\"%s\" is not an amount of CPU; write cores, such as \"2\" or \"0.5\", or "
                   "millicores, such as \"500m\"",
                   text);
}

bool fl_parse_bytes(const char *text, int64_t *ret_bytes, GError **error)
{
    struct quantity quantity = {0};
    const char *suffix = quantity.suffix;

    if (!split_quantity(text, &quantity))
        goto invalid;
    if (!suffix[0] || is_spelled(suffix, " b byte bytes "))
        return scale_rounding_up(text, &quantity, 0, 0, ret_bytes, error);

    const char *prefix = strchr(BINARY_PREFIXES, g_ascii_toupper(suffix[0]));
    if (!prefix)
        goto invalid;
    int rank = (int)(prefix - BINARY_PREFIXES);
    if (is_spelled(suffix + 1, " i ib "))
        return scale_rounding_up(text, &quantity, 0, 10 * (rank + 1), ret_bytes, error);
    if (suffix[0] == DECIMAL_PREFIXES[rank] && !suffix[1])
        return scale_rounding_up(text, &quantity, 3 * (rank + 1), 0, ret_bytes, error);
    if (fl_streq(suffix, "m") && g_ascii_strtod(quantity.number, NULL) >= MILLIBYTES_MIN)
        return scale_rounding_up(text, &quantity, -3, 0, ret_bytes, error);
    if (fl_streq(suffix, "m"))
        return fl_fail(error,
                       "\"%s\" means thousandths of a byte in Kubernetes; did you mean \"%sMi\"?",
                       text, quantity.number);
    if (!suffix[1] || is_spelled(suffix + 1, " b "))
        return fl_fail(error,
                       "\"%s\" is ambiguous; write \"%s%ci\" for powers of 1024, or \"%s%c\" for "
                       "powers of 1000",
                       text, quantity.number, *prefix, quantity.number, DECIMAL_PREFIXES[rank]);
invalid:
    return fl_fail(error, "\"%s\" is not a size; write one such as \"512Mi\" or \"2Gi\"", text);
}

static double seconds_in(const char *unit)
{
    static const struct {
        const char *spellings;
        double seconds;
    } units[] = {
        {" ns ", 1e-9},
        {" us µs ", 1e-6},
        {" ms msec millis millisecond milliseconds ", 1e-3},
        {" s sec secs second seconds ", 1},
        {" m min mins minute minutes ", 60},
        {" h hr hour hours ", 3600},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (is_spelled(unit, units[i].spellings))
            return units[i].seconds;
    return NAN;
}

static double sum_duration_terms(const char *at)
{
    double total = *at ? 0 : NAN;

    while (*at && !isnan(total)) {
        g_autofree char *number = g_strndup(at, strspn(at, G_CSET_DIGITS "."));
        double count;
        if (!fl_parse_decimal(number, &count))
            return NAN;
        at += strlen(number);
        g_autofree char *unit = g_strndup(at, strcspn(at, G_CSET_DIGITS "."));
        at += strlen(unit);
        total += count * seconds_in(g_strstrip(unit));
    }
    return total;
}

bool fl_parse_duration(const char *text, double *ret_seconds, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    double seconds;

    if (!fl_parse_decimal(trimmed, &seconds))
        seconds = sum_duration_terms(trimmed);
    if (!isfinite(seconds) || seconds < 0)
        return fl_fail(error,
                       "\"%s\" is not a duration; write one such as \"250ms\", \"30s\" or \"2m\"",
                       text);
    *ret_seconds = seconds;
    return true;
}

static char *format_figure(double value, const char *suffix)
{
    bool is_long = fabs(value) >= 100 && fabs(value) < 1e15;

    return g_strdup_printf(is_long ? "%.0f%s" : "%.3g%s", value, suffix);
}

bool fl_parse_percentage(const char *text, double *ret_fraction)
{
    g_autofree char *digits = g_strstrip(g_strdup(text));

    if (!g_str_has_suffix(digits, "%"))
        return false;
    digits[strlen(digits) - 1] = '\0';
    if (!fl_parse_decimal(g_strchomp(digits), ret_fraction))
        return false;
    *ret_fraction /= 100;
    return true;
}

char *fl_format_value(double value, const char *unit)
{
    static const char *const sizes[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB"};
    double size = fabs(value);

    if (fl_streq(unit, "bytes")) {
        size_t rank = 0;
        for (; fabs(value) >= 1024 && rank + 1 < G_N_ELEMENTS(sizes); rank++)
            value /= 1024;
        return format_figure(value, sizes[rank]);
    }
    if (fl_streq(unit, "seconds")) {
        if (size >= 1 || size == 0)
            return format_figure(value, " s");
        return size >= 1e-3 ? format_figure(value * 1e3, " ms") : format_figure(value * 1e6, " us");
    }
    return fl_streq(unit, "fraction") ? format_figure(value * 100, "%") : format_figure(value, "");
}

char *fl_format_span(double seconds)
{
    double whole = round(seconds);
    double minutes = round(seconds / 60);

    if (whole < 60)
        return fl_format_value(seconds, "seconds");
    if (whole < 3600)
        return g_strdup_printf("%.0f min %.0f s", floor(whole / 60), fmod(whole, 60));
    return g_strdup_printf("%.0f h %.0f min", floor(minutes / 60), fmod(minutes, 60));
}
