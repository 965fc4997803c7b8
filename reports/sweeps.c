#include "reports/sweeps.h"

#include "lib/result.h"
#include "lib/text.h"
#include "reports/cliffs.h"
#include "reports/layout.h"
#include "reports/sentences.h"
#include "reports/tables.h"
#include "reports/terminal.h"

enum {
    CHANGES_SHOWN_MAX = 8
};

static void render_table(GString *out, GPtrArray *owned_table, bool aligns_right)
{
    fl_table_render(out, owned_table, aligns_right);
    g_string_append_c(out, '\n');
    g_ptr_array_unref(owned_table);
}

static void render_cliff(GString *out, const cJSON *entry, const cJSON *cliff, const cJSON *jdks)
{
    g_autofree char *heading = fl_cliffs_heading(cliff, jdks);
    g_autoptr(GPtrArray) clauses = fl_cliffs_changes(entry, cliff, jdks);

    fl_layout_paragraph(out, "", "%s:", heading);
    for (guint i = 0; i < MIN(clauses->len, CHANGES_SHOWN_MAX); i++)
        fl_layout_paragraph(out, "  - ", "%s", (const char *)clauses->pdata[i]);
    if (clauses->len > CHANGES_SHOWN_MAX)
        g_string_append_printf(out, "  and %u more in result.json\n",
                               clauses->len - CHANGES_SHOWN_MAX);
}

/* Why the entry is not met, if it is not. */
static void render_misses(GString *out, const cJSON *entry, const char *label, const char *folder)
{
    if (fl_result_has_verdict(entry, FL_MET) || fl_result_has_verdict(entry, FL_ABORTED))
        return;
    fl_layout_paragraph(out, "", "%s is %s:", label, fl_json_string(entry, "verdict"));
    if (fl_json_string(entry, "reason"))
        fl_layout_paragraph(out, "  - ", "%s", fl_json_string(entry, "reason"));
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        g_autofree char *sentence = fl_sentence_expectation(entry, expectation);
        if (fl_json_get(expectation, "trials") && !fl_result_has_verdict(expectation, FL_MET))
            fl_layout_paragraph(out, "  - ", "%s", sentence);
    }
    fl_terminal_failed_output(out, entry, folder);
}

void fl_sweeps_render(GString *out, const cJSON *sweep, const cJSON *result, const char *folder)
{
    struct fl_points points = fl_result_sweep_points(result, sweep);
    const cJSON *entry = points.first;
    const cJSON *jdks = fl_json_follow(result, "matrix.jdks");

    if (fl_cliffs_is_left_to_matrix(sweep, result))
        return;
    fl_terminal_title(out, points.first, result);
    render_table(out, fl_tables_sweep(points, jdks), true);
    FL_JSON_EACH (cliff, fl_json_get(sweep, "cliffs"))
        render_cliff(out, points.first, cliff, jdks);
    if (!fl_json_first(fl_json_get(sweep, "cliffs")))
        fl_layout_paragraph(out, "", FL_CLIFFS_NONE);
    if (!fl_json_first(fl_json_get(points.first, "expectations")))
        fl_layout_paragraph(out, "", FL_SENTENCE_UNCHECKED);
    g_string_append_c(out, '\n');
    for (int i = 0; i < points.count; i++, entry = entry->next) {
        g_auto(GStrv) values = fl_tables_name_values(fl_json_get(entry, "point"), jdks);
        g_autofree char *label = g_strjoinv(", ", values);
        render_misses(out, entry, label, folder);
    }
    fl_terminal_shared_caveats(out, points);
}

/* For the entries that have had no report but their cells. */
static void render_matrix_notes(GString *out, const cJSON *result, const char *folder)
{
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_any = false;

    FL_JSON_EACH (sweep, fl_json_get(result, "sweeps")) {
        const cJSON *entry = fl_result_entry_at(result, sweep, "first_entry");
        int count = fl_cliffs_is_left_to_matrix(sweep, result)
                        ? (int)fl_json_number(sweep, "entry_count", 0)
                        : 0;
        for (int i = 0; i < count; i++, entry = entry->next) {
            const char *reason = fl_json_string(entry, "reason");
            g_autofree char *label = fl_sentence_entry(entry);
            if (reason && g_hash_table_add(said, (char *)reason))
                render_misses(out, entry, label, folder);
            has_any = true;
        }
    }
    if (has_any)
        fl_terminal_shared_caveats(out, fl_entries_all(result));
}

void fl_sweeps_closing(GString *out, const cJSON *result, const char *folder)
{
    if (fl_json_get(result, "matrix")) {
        g_string_append_c(out, '\n');
        render_table(out, fl_tables_matrix(fl_json_get(result, "matrix")), false);
        render_matrix_notes(out, result, folder);
    }
    fl_terminal_ending(out, result, folder, "Verdict of the run: ");
}

static void render_finding(GString *out, const cJSON *result, const char *folder)
{
    const cJSON *search = fl_json_get(result, "search");
    const cJSON *below = fl_result_entry_at(result, search, "entry_below");
    const cJSON *above = fl_result_entry_at(result, search, "entry_above");
    const char *path = fl_json_string(search, "path");
    g_autofree char *finding = fl_cliffs_search_finding(result);

    fl_layout_paragraph(out, "", "%s", finding);
    FL_JSON_EACH (cliff, fl_json_get(search, "cliffs"))
        render_cliff(out, above, cliff, NULL);
    FL_JSON_EACH (entry, fl_json_get(result, "scenarios")) {
        bool is_decided = fl_result_has_verdict(entry, FL_NOT_MET) || fl_result_blames_arm(entry);
        if (entry == below || entry == above || !is_decided)
            render_misses(out, entry, fl_json_string(fl_json_get(entry, "point"), path), folder);
    }
}

void fl_sweeps_search(GString *out, const cJSON *result, const char *folder)
{
    const cJSON *entries = fl_json_get(result, "scenarios");
    const char *path = cJSON_GetStringValue(fl_json_follow(result, "search.path"));
    g_autoptr(GPtrArray) table = fl_table_new();

    fl_terminal_title(out, entries->child, result);
    g_ptr_array_add(fl_table_add_row(table, path), g_strdup("verdict"));
    FL_JSON_EACH (entry, entries)
        g_ptr_array_add(fl_table_add_row(table, fl_json_string(fl_json_get(entry, "point"), path)),
                        g_strdup(fl_json_string(entry, "verdict")));
    fl_table_render(out, table, false);
    g_string_append_c(out, '\n');
    render_finding(out, result, folder);
    g_string_append_c(out, '\n');
    fl_terminal_shared_caveats(out, fl_entries_all(result));
    fl_terminal_ending(out, result, folder, "Verdict of the search: ");
}
