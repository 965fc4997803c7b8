#include "core/scenario/numbers.h"

#include "lib/process.h"
#include "lib/syscall_names.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

static bool store_in_range(const struct fl_reading *reading, double number, const char *unit,
                           GError **error)
{
    const struct fl_field *field = reading->field;

    if (field->max > field->min && (number < field->min || number > field->max)) {
        g_autofree char *min = fl_format_value(field->min, unit);
        g_autofree char *max = fl_format_value(field->max, unit);
        bool lacks_unit = number > 0 && fl_parse_decimal(reading->text, &number);
        if (lacks_unit && fl_streq(unit, "seconds") && number > field->max)
            return fl_fail(error,
                           "%s means seconds, and the most is %s; add a unit, as in \"100ms\"",
                           reading->text, max);
        if (lacks_unit && fl_streq(unit, "bytes") && number < field->min)
            return fl_fail(error, "%s means bytes, and the least is %s; did you mean \"%sMi\"?",
                           reading->text, min, reading->text);
        return fl_fail(error, "%s is past the limit; use a value from %s to %s", reading->text, min,
                       max);
    }
    fl_json_become_number(reading->value, number);
    return true;
}

bool fl_value_read_number(const struct fl_reading *reading, GError **error)
{
    double number;

    if (!fl_parse_decimal(reading->text, &number))
        return fl_fail(error, "\"%s\" is not a number; write one such as 5", reading->text);
    if (reading->field->type == FL_FIELD_COUNT &&
        (number != floor(number) || number < fmin(reading->field->min, 0) || number > 1e15))
        return fl_fail(error, "%s is not a count; write a whole number such as 5", reading->text);
    return store_in_range(reading, number, NULL, error);
}

bool fl_value_read_bytes(const struct fl_reading *reading, GError **error)
{
    int64_t bytes;

    return fl_parse_bytes(reading->text, &bytes, error) &&
           store_in_range(reading, (double)bytes, "bytes", error);
}

static bool read_bytes_spelled(const struct fl_reading *reading, const char *pattern,
                               const char *replacement, GError **error)
{
    g_autofree char *text =
        g_regex_replace(fl_pattern(pattern), reading->text, -1, 0, replacement, 0, NULL);
    struct fl_reading respelled = *reading;

    respelled.text = text ? text : reading->text;
    return fl_value_read_bytes(&respelled, error);
}

bool fl_value_read_bandwidth(const struct fl_reading *reading, GError **error)
{
    return read_bytes_spelled(reading, "(?i)\\s*/\\s*s(ec)?\\s*$", "", error);
}

bool fl_value_read_tool_size(const struct fl_reading *reading, GError **error)
{
    return read_bytes_spelled(reading, "(?i)([kmgt])b?\\s*$", "\\1i", error);
}

bool fl_value_read_switch(const struct fl_reading *reading, GError **error)
{
    double number = cJSON_IsTrue(reading->value);

    if (!cJSON_IsBool(reading->value) &&
        (!fl_parse_decimal(reading->text, &number) || (number != 0 && number != 1)))
        return fl_fail(error, "write 1 or 0, or true or false without quotes");
    return store_in_range(reading, number, NULL, error);
}

bool fl_value_read_cpu(const struct fl_reading *reading, GError **error)
{
    int64_t millicores;

    return fl_parse_cpu(reading->text, &millicores, error) &&
           store_in_range(reading, (double)millicores, NULL, error);
}

bool fl_value_read_duration(const struct fl_reading *reading, GError **error)
{
    double seconds;

    return fl_parse_duration(reading->text, &seconds, error) &&
           store_in_range(reading, seconds, "seconds", error);
}

bool fl_value_read_signal(const struct fl_reading *reading, GError **error)
{
    int number = fl_signal_named(reading->text);

    if (number)
        return store_in_range(reading, number, NULL, error);
    return fl_fail(error, "\"%.80s\" is not a signal; write one such as \"TERM\" or \"INT\"",
                   reading->text);
}

bool fl_value_read_errno(const struct fl_reading *reading, GError **error)
{
    int number;

    return fl_errno_parse(reading->text, &number, error) &&
           store_in_range(reading, number, NULL, error);
}

static bool parse_proportion(const char *text, double *ret_value)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));

    return (fl_parse_percentage(trimmed, ret_value) || fl_parse_decimal(trimmed, ret_value)) &&
           *ret_value >= 0;
}

bool fl_value_read_probability(const struct fl_reading *reading, GError **error)
{
    double number;

    if (!parse_proportion(reading->text, &number) || number > 1)
        return fl_fail(error, "\"%.80s\" is not a probability; write one such as 0.25 or \"25%%\"",
                       reading->text);
    if (number == 0)
        return fl_fail(error, "at 0 the rule could never fire; raise it, or make the rule null");
    return store_in_range(reading, number, NULL, error);
}

/* Read as 500%, a slip of 5 for "5%" would let any slowdown pass. */
bool fl_value_read_proportion(const struct fl_reading *reading, GError **error)
{
    double number;

    if (!parse_proportion(reading->text, &number))
        return fl_fail(error, "\"%.80s\" is not a proportion; write one such as 0.1 or \"10%%\"",
                       reading->text);
    if (number >= 1 && !strchr(reading->text, '%'))
        return fl_fail(error, "%g is unclear; write \"%g%%\" or \"%g%%\", whichever you mean",
                       number, number, number * 100);
    return store_in_range(reading, number, NULL, error);
}

bool fl_value_read_cgroup(const struct fl_reading *reading, GError **error)
{
    const char *digit = reading->text + (g_ascii_tolower(reading->text[0]) == 'v');

    if (!fl_streq(digit, "1") && !fl_streq(digit, "2"))
        return fl_fail(error, "\"%s\" is not a cgroup version; write \"v1\" or \"v2\"",
                       reading->text);
    return store_in_range(reading, digit[0] - '0', NULL, error);
}
