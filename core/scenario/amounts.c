#include "core/scenario/amounts.h"

#include "lib/text.h"
#include "lib/units.h"

static bool parse_bytes(const char *text, double *ret_value, GError **error)
{
    int64_t bytes;

    if (!fl_parse_bytes(text, &bytes, error))
        return false;
    *ret_value = (double)bytes;
    return true;
}

/* An undeclared metric is taken to be in seconds or bytes, whichever its bound can only be. */
static bool parse_undeclared(const char *text, double *ret_value)
{
    if (g_ascii_tolower(text[strlen(text) - 1]) == 'm')
        return false;
    return fl_parse_duration(text, ret_value, NULL) || parse_bytes(text, ret_value, NULL);
}

/* For a unit of the user's own that is a time or a size, such as "ms" or "MiB". */
static bool convert(const char *text, const char *unit, double *ret_value)
{
    g_autofree char *one = g_strconcat("1", unit, NULL);
    double size;
    double amount;

    if (!(fl_parse_duration(one, &size, NULL) && fl_parse_duration(text, &amount, NULL)) &&
        !(parse_bytes(one, &size, NULL) && parse_bytes(text, &amount, NULL)))
        return false;
    *ret_value = amount / size;
    return true;
}

bool fl_amount_parse(const char *text, const char *unit, double *ret_value, GError **error)
{
    if (fl_parse_decimal(text, ret_value))
        return !fl_streq(unit, "fraction") || *ret_value <= 1 ||
               fl_fail(error, "the metric is a fraction of 1; did you mean \"%s%%\"?", text);
    if (fl_streq(unit, "seconds"))
        return fl_parse_duration(text, ret_value, error);
    if (fl_streq(unit, "bytes"))
        return parse_bytes(text, ret_value, error);
    if (fl_streq(unit, "fraction") && fl_parse_percentage(text, ret_value))
        return true;
    if (unit ? convert(text, unit, ret_value) : text[0] && parse_undeclared(text, ret_value))
        return true;
    if (unit)
        return fl_fail(error, "\"%s\" does not fit a metric whose unit is %s; write a plain number",
                       text, unit);
    return fl_fail(error,
                   "\"%s\" is unclear for a metric without a unit; write a plain number, or give "
                   "its unit under \"metrics\"",
                   text);
}
