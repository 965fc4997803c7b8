#include "reports/html/parts.h"

#include "lib/io.h"
#include "lib/result.h"
#include "lib/text.h"
#include "reports/colour.h"
#include "reports/layout.h"

enum {
    BLOCK_COLUMNS_MAX = 8,
    PHONE_COLUMNS_MAX = 4,
    PHONE_CELL_BYTES_MAX = 24, /* A row with a longer cell gives each a line there. */
    ROWS_MAX = 300,
};

static const size_t FULL_BYTES = 2 * FL_MIB;

bool fl_page_is_full(const struct fl_page *page)
{
    return page->out->len > FULL_BYTES;
}

void fl_page_heading(const struct fl_page *page, const char *text)
{
    fl_markup(page->out, "<h%d>%s</h%d>\n", page->level, text, page->level);
}

void fl_page_left_out(GString *out, int count, const char *things)
{
    if (count > 0)
        fl_markup(out, "<p class=\"aside\">%s left out here: %d. They are in result.json.</p>\n",
                  things, count);
}

/* The length of the --option at `at` in the text, or 0. As code, it is not broken at its dashes. */
static size_t option_length(const char *text, const char *at)
{
    return at > text && at[-1] == ' ' && g_str_has_prefix(at, "--") ? strspn(at, "-" G_CSET_a_2_z)
                                                                    : 0;
}

void fl_page_prose(GString *out, const char *text)
{
    for (const char *at = text; *at;) {
        size_t quoted = fl_layout_command_length(at);
        size_t code = quoted ? quoted : option_length(text, at);
        size_t length = code ? code : 1 + strcspn(at + 1, "`-");
        g_autofree char *part = quoted ? g_strndup(at + 1, length - 2) : g_strndup(at, length);
        fl_markup(out, code ? "<code>%s</code>" : "%s", part);
        at += length;
    }
}

void fl_page_badge(GString *out, const char *word)
{
    const char *tone = fl_colour_tone(word);

    fl_markup(out, "<span class=\"badge %s\">%s</span>", tone ? tone : "idle", word);
}

void fl_page_definitions(GString *out, const char *style, const GPtrArray *table)
{
    fl_markup(out, "<dl class=\"%s\">\n", style);
    for (guint i = 0; i < MIN(table->len, ROWS_MAX); i++) {
        const GPtrArray *row = table->pdata[i];
        fl_markup(out, "<dt>%s</dt><dd>", (const char *)row->pdata[0]);
        fl_page_prose(out, row->pdata[1]);
        fl_markup(out, "</dd>\n");
    }
    fl_markup(out, "</dl>\n");
    fl_page_left_out(out, (int)table->len - ROWS_MAX, "Lines");
}

/* Some of a table's columns, beside its labels. */
struct block {
    const GPtrArray *header;
    guint first;
    guint end;
    bool has_badges;
};

/* On a phone, a wide table loses its header, and each cell is named instead. */
static bool is_wide(const struct block *block)
{
    return block->end - block->first > PHONE_COLUMNS_MAX;
}

static void render_row(GString *out, const struct block *block, const GPtrArray *row)
{
    bool is_long = false;

    for (guint column = block->first; column < block->end; column++)
        is_long |= strlen(row->pdata[column]) > PHONE_CELL_BYTES_MAX;
    fl_markup(out, "<tr%s><th scope=\"row\">%s</th>", is_long ? " data-long" : "",
              (const char *)row->pdata[0]);
    for (guint column = block->first; column < block->end; column++) {
        const char *cell = row->pdata[column];
        g_autofree char *name =
            is_wide(block) || is_long ? fl_clip(block->header->pdata[column], 40) : NULL;
        fl_markup(out, name ? "<td data-name=\"%s\">" : "<td%s>", name);
        if (block->has_badges && fl_colour_tone(cell))
            fl_page_badge(out, cell);
        else
            fl_markup(out, "%s", cell);
        fl_markup(out, "</td>");
    }
    fl_markup(out, "</tr>\n");
}

static void render_header(GString *out, const struct block *block)
{
    fl_markup(out, "<table%s", is_wide(block) ? " data-wide" : "");
    fl_markup(out, " style=\"--columns:%d\">\n<thead><tr>", (int)(block->end - block->first));
    for (guint column = 0; column < block->end; column = MAX(column + 1, block->first))
        fl_markup(out, "<th scope=\"col\">%s</th>", (const char *)block->header->pdata[column]);
    fl_markup(out, "</tr></thead>\n");
}

void fl_page_table_rows(GString *out, const GPtrArray *table, guint first, guint end,
                        bool has_badges)
{
    const GPtrArray *header = table->pdata[0];
    guint shown_end = MIN(end, first + ROWS_MAX);

    for (guint column = 1; first < end && column < header->len; column += BLOCK_COLUMNS_MAX) {
        struct block block = {header, column, MIN(column + BLOCK_COLUMNS_MAX, header->len),
                              has_badges};
        if (column > 1 && out->len > FULL_BYTES) {
            fl_page_left_out(out, (int)(header->len - column), "Columns");
            break;
        }
        render_header(out, &block);
        for (guint i = first; i < shown_end; i++)
            render_row(out, &block, table->pdata[i]);
        fl_markup(out, "</table>\n");
    }
    fl_page_left_out(out, (int)end - (int)shown_end, "Rows");
}

void fl_page_table(GString *out, GPtrArray *table, bool has_badges)
{
    fl_page_table_rows(out, table, 1, table->len, has_badges);
    g_ptr_array_unref(table);
}

const char *fl_page_role(const cJSON *entry, const char *arm)
{
    const char *role = "plain";

    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        if (!fl_streq(fl_json_string(expectation, "arm"), arm))
            continue;
        const char *shows = fl_json_string(expectation, "shows");
        if (fl_streq(shows, "symptom") ||
            (!shows && fl_result_has_verdict(expectation, FL_NOT_MET)))
            return "fault";
        if (fl_streq(shows, "cure"))
            role = "cure";
    }
    return role;
}

void fl_page_upright(GString *out, const char *style, double percent)
{
    fl_markup(out, "<line class=\"%s\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>", style, percent,
              percent);
}

void fl_page_grid(GString *out, const struct fl_scale *scale)
{
    for (int i = 1; i < scale->steps; i++)
        fl_page_upright(out, "grid", 100.0 * i / scale->steps);
}

void fl_page_axis(GString *out, const struct fl_scale *scale)
{
    fl_markup(out, "<svg class=\"axis\">");
    for (int i = 0; i <= scale->steps; i++) {
        g_autofree char *label = fl_scale_label(scale, i);
        fl_markup(out, "<text x=\"%.1f%%\" y=\"14\">%s</text>", 100.0 * i / scale->steps, label);
    }
    fl_markup(out, "</svg>");
}
