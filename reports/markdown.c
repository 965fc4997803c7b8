/* report.md, short enough for a comment on a pull request. */
#include "lib/text.h"
#include "reports/changes.h"
#include "reports/files.h"
#include "reports/layout.h"
#include "reports/provenance.h"
#include "reports/sentences.h"
#include "reports/story.h"
#include "reports/tables.h"

enum {
    ROWS_MAX = 10,
    COLUMNS_MAX = 9,
    CAVEATS_MAX = 6,
    CELL_CHARACTERS_MAX = 200,
    TEXT_CHARACTERS_MAX = 700,
    COMMAND_CHARACTERS_MAX = 2000,
    /* Past this, tables and caveats end. GitHub takes a comment of 65,536 characters. */
    FULL_BYTES = 16000,
};

static size_t longest_run_of_ticks(const char *text)
{
    size_t longest = 0;

    for (; *text; text++)
        longest = MAX(longest, strspn(text, "`"));
    return longest;
}

static void append_code(GString *out, const char *text, bool is_in_table)
{
    g_autofree char *fence = g_strnfill(longest_run_of_ticks(text) + 1, '`');
    g_autoptr(GString) code = g_string_new(text);
    const char *padding = fence[1] ? " " : "";

    if (is_in_table)
        g_string_replace(code, "|", "\\|", 0);
    g_string_append_printf(out, "%s%s%s%s%s", fence, padding, code->str, padding, fence);
}

static bool is_plain(const char *word)
{
    if (g_pattern_match_simple("??:??:??", word) && !word[strspn(word, G_CSET_DIGITS ":")])
        return true;
    for (const char *at = word; *at; at++)
        if (!g_ascii_isalnum(*at) && (guchar)*at < 0x80 && !strchr(",.;()%'\"-+/=", *at))
            return false;
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return !strstr(lower, "www.");
}

/* A backslash would not stop a mention, a link or an emoji. A code span stops them all. */
static void append_word(GString *out, const char *word, bool is_in_table)
{
    size_t start = strspn(word, "(\"");
    size_t end = strlen(word);

    while (end > start && strchr(",.;:)\"", word[end - 1]))
        end--;
    g_autofree char *core = g_strndup(word + start, end - start);
    g_string_append_len(out, word, (gssize)start);
    if (is_plain(core))
        g_string_append(out, core);
    else
        append_code(out, core, is_in_table);
    g_string_append(out, word + end);
}

/* It must not start a line, where a word could begin a list. */
static void append_text(GString *out, const char *text, bool is_in_table)
{
    g_autofree char *clipped =
        fl_clip(text, is_in_table ? CELL_CHARACTERS_MAX : TEXT_CHARACTERS_MAX);
    g_autofree char *printable = g_strdelimit(fl_printable(clipped), "\n", ' ');

    for (const char *at = printable + strspn(printable, " "); *at; at += strspn(at, " ")) {
        size_t quoted = fl_layout_command_length(at);
        g_autofree char *word =
            quoted ? g_strndup(at + 1, quoted - 2) : g_strndup(at, strcspn(at, " "));
        g_string_append_c(out, ' ');
        if (quoted)
            append_code(out, word, is_in_table);
        else
            append_word(out, word, is_in_table);
        at += quoted ? quoted : strlen(word);
        for (; quoted && *at && strchr(",.;:)", *at); at++)
            g_string_append_c(out, *at);
    }
}

static void render_line(GString *out, const char *lead, const char *text)
{
    append_text(g_string_append(out, lead), text, false);
    g_string_append_c(out, '\n');
}

static void render_items(GString *out, const GPtrArray *table)
{
    for (guint i = 0; i < table->len; i++) {
        const GPtrArray *row = table->pdata[i];
        g_autofree char *lead = g_strdup_printf("- **%s:**", (const char *)row->pdata[0]);
        render_line(out, lead, row->pdata[1]);
    }
}

static void render_table(GString *out, GPtrArray *owned_table, bool aligns_right)
{
    g_autoptr(GPtrArray) table = owned_table;
    guint columns = ((const GPtrArray *)table->pdata[0])->len;
    guint rows = 0;

    if (table->len < 2)
        return;
    g_string_append_c(out, '\n');
    for (; rows < MIN(table->len, ROWS_MAX + 1) && (rows == 0 || out->len < FULL_BYTES); rows++) {
        const GPtrArray *row = table->pdata[rows];
        for (guint column = 0; column < MIN(columns, COLUMNS_MAX); column++)
            append_text(g_string_append(out, column ? " |" : "|"), row->pdata[column], true);
        g_string_append(out, " |\n");
        for (guint column = 0; rows == 0 && column < MIN(columns, COLUMNS_MAX); column++)
            g_string_append(out, column && aligns_right ? "|--:" : "|---");
        g_string_append(out, rows == 0 ? "|\n" : "");
    }
    if (rows < table->len)
        g_string_append_printf(out, "\nRows left out: %u.\n", table->len - rows);
    if (columns > COLUMNS_MAX)
        g_string_append_printf(out, "\nColumns left out: %u.\n", columns - COLUMNS_MAX);
}

static void add_row(GPtrArray *table, const char *first, const char *second, const char *third)
{
    GPtrArray *row = fl_table_add_row(table, first);

    g_ptr_array_add(row, g_strdup(second));
    if (third)
        g_ptr_array_add(row, g_strdup(third));
}

static GPtrArray *list_changes(const cJSON *result)
{
    g_autoptr(GPtrArray) groups = fl_changes_group(result, NULL);
    GPtrArray *table = fl_table_new();

    add_row(table, "Gate", "Change", "Where");
    for (guint i = 0; i < groups->len; i++) {
        const struct fl_change_group *group = groups->pdata[i];
        add_row(table, fl_changes_mark(group->first), fl_json_string(group->first, "sentence"),
                group->places);
    }
    return table;
}

static GPtrArray *list_entries(const cJSON *result)
{
    g_autoptr(GPtrArray) entries = fl_entries_worst_first(result);
    GPtrArray *table = fl_table_new();

    add_row(table, "Scenario", "Verdict", NULL);
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *label = fl_sentence_entry(entries->pdata[i]);
        add_row(table, label, fl_json_string(entries->pdata[i], "verdict"), NULL);
    }
    return table;
}

static void render_figures(GString *out, const cJSON *result)
{
    struct fl_points all = fl_entries_all(result);
    const cJSON *sweep = fl_json_first(fl_json_get(result, "sweeps"));
    bool has_expectations = fl_json_first(fl_json_get(all.first, "expectations"));
    int left_out;

    if (fl_json_get(result, "comparison"))
        render_table(out, list_changes(result), false);
    else if (fl_json_get(result, "matrix"))
        render_table(out, fl_tables_matrix(fl_json_get(result, "matrix")), false);
    else if (sweep && fl_result_sweep_points(result, sweep).count == all.count &&
             all.count < COLUMNS_MAX)
        render_table(out, fl_tables_sweep(all, NULL), true);
    else if (all.count > 1)
        render_table(out, list_entries(result), false);
    else if (fl_result_count_trials(all.first) > 0)
        render_table(out, fl_tables_medians(all.first, has_expectations ? 0 : G_MAXINT, &left_out),
                     true);
}

static void render_caveats(GString *out, const cJSON *result)
{
    g_autoptr(GPtrArray) caveats = fl_provenance_caveats(result);
    guint total = caveats->len;

    g_ptr_array_set_size(caveats, out->len < FULL_BYTES ? (int)MIN(total, CAVEATS_MAX) : 0);
    render_items(out, caveats);
    if (caveats->len < total)
        g_string_append_printf(out, "- Simulations and notes left out: %u.\n",
                               total - caveats->len);
}

static void render_command(GString *out, const cJSON *result)
{
    g_autofree char *whole = fl_provenance_command(result);
    g_autofree char *clipped = fl_clip(whole, COMMAND_CHARACTERS_MAX);
    g_autofree char *command = fl_printable(clipped);
    g_autofree char *fence = g_strnfill(MAX(longest_run_of_ticks(command) + 1, 3), '`');

    g_string_append_printf(
        out, "\nThe whole report is `report.html`. To run it again:\n\n%ssh\n%s\n%s\n", fence,
        command, fence);
}

void fl_markdown_render(GString *out, const struct fl_report_source *source)
{
    const cJSON *result = source->result;
    g_autoptr(fl_story) story = fl_story_new(result);
    g_autoptr(GPtrArray) facts = fl_provenance_facts(result);
    g_autofree char *verdict =
        g_strdup_printf("\n**Verdict: `%s`.**", fl_json_string(result, "verdict"));

    render_line(out, "### faultlab:", story->title);
    render_line(out, verdict, story->extent);
    for (guint i = 0; i < MIN(story->alarms->len, CAVEATS_MAX); i++)
        render_line(out, "\n> **Warning:**", story->alarms->pdata[i]);
    render_items(g_string_append_c(out, '\n'), story->answers);
    render_figures(out, result);
    render_caveats(g_string_append(out, "\n**How it was run**\n\n"), result);
    render_items(out, facts);
    render_command(out, result);
}
