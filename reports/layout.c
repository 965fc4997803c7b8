#include "reports/layout.h"

#include "lib/text.h"

enum {
    GAP_COLUMNS = 2
};

static int character_width(const char *text)
{
    gunichar character = g_utf8_get_char(text);

    return g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
}

static int width_of(const char *text)
{
    int width = 0;

    for (; *text; text = g_utf8_next_char(text))
        width += character_width(text);
    return width;
}

static size_t word_length(const char *text)
{
    size_t length = strcspn(text, " \n`");
    const char *closing = text[length] == '`' ? strchr(text + length + 1, '`') : NULL;

    if (closing)
        length = (size_t)(closing - text);
    return length + strcspn(text + length, " \n");
}

void fl_layout_paragraph(GString *out, const char *lead, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = fl_printable(raw);
    g_autofree char *safe_lead = fl_printable(lead);
    int indent = width_of(safe_lead);
    int column = indent;

    g_string_append(out, safe_lead);
    for (const char *at = text + strspn(text, " \n"); *at; at += strspn(at, " \n")) {
        g_autofree char *word = g_strndup(at, word_length(at));
        at += strlen(word);
        if (column > indent && column + 1 + width_of(word) > FL_PAGE_COLUMNS) {
            g_string_append_printf(out, "\n%*s", indent, "");
            column = indent;
        }
        g_string_append_printf(out, "%s%s", column > indent ? " " : "", word);
        column += (column > indent) + width_of(word);
    }
    g_string_append_c(out, '\n');
}

void fl_layout_lines(GString *out, const char *lead, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        g_autofree char *safe = fl_printable(g_strchomp(*line));
        g_string_append_printf(out, "%s%s\n", lead, safe);
    }
}

void fl_layout_fold(GString *out, const char *text)
{
    for (int column = 0; *text; text = g_utf8_next_char(text)) {
        column = *text == '\n' ? 0 : column + character_width(text);
        if (column > FL_PAGE_COLUMNS) {
            g_string_append_printf(out, "\n%*s", GAP_COLUMNS, "");
            column = GAP_COLUMNS + character_width(text);
        }
        g_string_append_unichar(out, g_utf8_get_char(text));
    }
}

void fl_layout_definition(GString *out, int width, const char *term, const char *definition)
{
    bool fits = (int)strlen(term) <= width;
    g_autofree char *lead = g_strdup_printf("  %-*s  ", width, fits ? term : "");

    if (!fits)
        fl_layout_lines(out, "  ", term);
    fl_layout_paragraph(out, lead, "%s", definition ? definition : "");
}

GPtrArray *fl_table_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *fl_table_add_row(GPtrArray *table, const char *label)
{
    GPtrArray *row = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(row, g_strdup(label));
    g_ptr_array_add(table, row);
    return row;
}

static char *cell_text(const GPtrArray *row, guint column)
{
    return g_strdelimit(fl_printable(row->pdata[column]), "\n", ' ');
}

static int column_width(const GPtrArray *table, guint column)
{
    int width = 0;

    for (guint i = 0; i < table->len; i++) {
        g_autofree char *text = cell_text(table->pdata[i], column);
        width = MAX(width, width_of(text));
    }
    return width;
}

static void render_cell(GString *line, const GPtrArray *row, guint column, int width,
                        bool aligns_right)
{
    g_autofree char *text = cell_text(row, column);
    int padding = width - width_of(text);

    g_string_append_printf(line, "%*s%s%*s", GAP_COLUMNS + (aligns_right ? padding : 0), "", text,
                           aligns_right ? 0 : padding, "");
}

void fl_table_render(GString *out, const GPtrArray *table, bool aligns_right)
{
    guint columns = ((const GPtrArray *)table->pdata[0])->len;
    g_autofree int *widths = g_new0(int, columns + 1);

    for (guint column = 0; column < columns; column++)
        widths[column] = column_width(table, column);
    for (guint first = 1, end; first < columns; first = end) {
        int used = 2 * GAP_COLUMNS + widths[0] + widths[first];
        for (end = first + 1; end < columns && used + GAP_COLUMNS + widths[end] <= FL_PAGE_COLUMNS;)
            used += GAP_COLUMNS + widths[end++];
        if (first > 1)
            g_string_append_c(out, '\n');
        for (guint i = 0; i < table->len; i++) {
            g_autoptr(GString) line = g_string_new(NULL);
            render_cell(line, table->pdata[i], 0, widths[0], false);
            for (guint column = first; column < end; column++)
                render_cell(line, table->pdata[i], column, widths[column], aligns_right);
            g_string_append_printf(out, "%s\n", g_strchomp(line->str));
        }
    }
}
