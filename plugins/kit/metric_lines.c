#include "plugins/kit/metric_lines.h"

#include "lib/text.h"

#include <math.h>

/* "nan", "inf" or "1e999": a measurement gone wrong, which must not pass for a word. */
static bool is_broken_number(const char *value)
{
    char *end;
    double number = g_ascii_strtod(value, &end);

    return !*end && !isfinite(number);
}

static bool parse_line(char *line, fl_metric_handler *handle, void *data, GError **error)
{
    char *value = line + strcspn(line, " \t");

    if (!*value)
        return fl_fail(error, "\"%.80s\" has no value; write \"name value\", with a space between",
                       line);
    *value++ = '\0';
    g_strchug(value);
    if (!fl_is_metric_name(line))
        return fl_fail(error, "\"%.80s\" cannot name a metric; " FL_METRIC_NAME_RULE, line);
    if (is_broken_number(value))
        return fl_fail(error,
                       "%s is %.80s, which is not a finite number; leave the line out instead",
                       line, value);
    handle(line, value, data);
    return true;
}

bool fl_metric_lines_parse(const GString *text, const char *source, fl_metric_handler *handle,
                           void *data, GError **error)
{
    if (strlen(text->str) != text->len)
        return fl_fail(error, "%s holds a NUL byte; write it as UTF-8 text", source);

    g_autoptr(GString) plain = g_string_new(fl_skip_bom(text->str));
    g_string_replace(plain, "\r\n", "\n", 0);
    g_auto(GStrv) lines = g_strsplit_set(plain->str, "\r\n", -1);
    for (int i = 0; lines[i]; i++) {
        char *line = g_strstrip(lines[i]);
        if (line[0] && line[0] != '#' && !parse_line(line, handle, data, error))
            return fl_fail_prefix(error, "%s, line %d: ", source, i + 1);
    }
    return true;
}

static void record(const char *name, const char *value, void *host)
{
    ((const struct fl_host *)host)->text(name, value);
}

bool fl_metric_lines_record(const struct fl_host *host, const GString *text, const char *source,
                            GError **error)
{
    return fl_metric_lines_parse(text, source, record, (void *)host, error);
}
