#include "reports/layout.h"

#include "lib/text.h"
#include "reports/colour.h"

enum {
    GAP_COLUMNS = 2,
    /* What a long label must leave for a cell. */
    CELL_COLUMNS_MAX = 26,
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

size_t fl_layout_command_length(const char *text)
{
    const char *closing = text[0] == '`' && text[1] != '`' ? strchr(text + 1, '`') : NULL;

    return closing ? (size_t)(closing - text) + 1 : 0;
}

static size_t word_length(const char *text)
{
    size_t length = strcspn(text, " \n`");

    length += fl_layout_command_length(text + length);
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

void fl_layout_judged(GString *out, int width, const char *verdict, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);

    fl_layout_definition(plain, width, verdict, text);
    g_string_append_len(out, plain->str, GAP_COLUMNS);
    fl_colour_append(out, verdict);
    g_string_append(out, plain->str + GAP_COLUMNS + strlen(verdict));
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

void fl_table_add_pair(GPtrArray *table, const char *label, char *text)
{
    g_ptr_array_add(fl_table_add_row(table, label), g_strstrip(text));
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

/* Appends as much as fits, padded to `width`, and returns the rest. */
static const char *render_cell(GString *line, const char *text, int width, bool aligns_right,
                               bool takes_colour)
{
    const char *end = text;
    int padding = width;

    for (; *end && character_width(end) <= padding; end = g_utf8_next_char(end))
        padding -= character_width(end);
    g_autofree char *part = g_strndup(text, (size_t)(end - text));
    g_string_append_printf(line, "%*s", GAP_COLUMNS + (aligns_right ? padding : 0), "");
    if (takes_colour)
        fl_colour_append(line, part);
    else
        g_string_append(line, part);
    g_string_append_printf(line, "%*s", aligns_right ? 0 : padding, "");
    return end;
}

/* The columns from `first` up to `end`, beside the labels. */
struct block {
    const int *widths;
    guint first;
    guint end;
    bool aligns_right;
};

/* A cell that is too wide goes on in the next line. */
static void render_row(GString *out, const GPtrArray *row, const struct block *block,
                       bool is_header)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree const char **rests = g_new(const char *, block->end);

    for (guint column = 0; column < block->end; column = MAX(column + 1, block->first)) {
        rests[column] = cell_text(row, column);
        g_ptr_array_add(texts, (char *)rests[column]);
    }
    for (bool has_more = true; has_more;) {
        g_autoptr(GString) line = g_string_new(NULL);
        has_more = false;
        for (guint column = 0; column < block->end; column = MAX(column + 1, block->first)) {
            rests[column] = render_cell(line, rests[column], block->widths[column],
                                        column && block->aligns_right, column && !is_header);
            has_more |= rests[column][0] != '\0';
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
}

void fl_table_render(GString *out, const GPtrArray *table, bool aligns_right)
{
    guint columns = ((const GPtrArray *)table->pdata[0])->len;
    g_autofree int *widths = g_new0(int, columns + 1);

    int widest = 0;
    for (guint column = 0; column < columns; column++) {
        widths[column] = column_width(table, column);
        widest = column ? MAX(widest, widths[column]) : 0;
    }
    widths[0] = MIN(widths[0], FL_PAGE_COLUMNS - 2 * GAP_COLUMNS - MIN(widest, CELL_COLUMNS_MAX));
    for (guint column = 1; column < columns; column++)
        widths[column] = MIN(widths[column], FL_PAGE_COLUMNS - 2 * GAP_COLUMNS - widths[0]);
    for (guint first = 1, end; first < columns; first = end) {
        int used = 2 * GAP_COLUMNS + widths[0] + widths[first];
        for (end = first + 1; end < columns && used + GAP_COLUMNS + widths[end] <= FL_PAGE_COLUMNS;)
            used += GAP_COLUMNS + widths[end++];
        if (first > 1)
            g_string_append_c(out, '\n');
        for (guint i = 0; i < table->len; i++)
            render_row(out, table->pdata[i], &(struct block){widths, first, end, aligns_right},
                       i == 0);
    }
}
