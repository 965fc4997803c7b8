#include "reports/markup.h"

#include "lib/text.h"

static void append_text(GString *out, const char *text)
{
    g_autofree char *printable = fl_printable(text ? text : "");
    g_autofree char *escaped = g_markup_escape_text(printable, -1);

    /* In an attribute, XML would read a bare newline as a space. */
    for (const char *at = escaped; *at; at++)
        if (*at == '\n')
            g_string_append(out, "&#10;");
        else
            g_string_append_c(out, *at);
}

void fl_markup(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%' || *++at == '%') {
            g_string_append_c(out, *at);
        } else if (*at == 's') {
            append_text(out, va_arg(arguments, const char *));
        } else if (*at == 'd') {
            g_string_append_printf(out, "%d", va_arg(arguments, int));
        } else {
            g_assert(at[0] == '.' && at[2] == 'f');
            g_string_append_printf(out, "%.*f", at[1] - '0', va_arg(arguments, double));
            at += 2;
        }
    }
    va_end(arguments);
}
