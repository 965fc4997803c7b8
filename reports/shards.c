#include "reports/shards.h"

#include "reports/cliffs.h"
#include "reports/layout.h"
#include "reports/sentences.h"
#include "reports/tables.h"
#include "reports/terminal.h"

enum {
    CLIFFS_SHOWN_MAX = 10
};

static char *name_of(const cJSON *result)
{
    const cJSON *shard = fl_json_get(result, "shard");

    return g_strdup_printf("shard %.0f of %.0f", fl_json_number(shard, "index", 0),
                           fl_json_number(shard, "count", 0));
}

char *fl_shards_note(const cJSON *result)
{
    g_autofree char *name = name_of(result);

    return g_strdup_printf("These trials are from %s, which is only part of a run.", name);
}

char *fl_shards_extent(const cJSON *result)
{
    g_autofree char *name = name_of(result);
    double planned = fl_json_number(fl_json_get(result, "shard"), "plan_entries", 0);
    int own = fl_entries_all(result).count;

    if (!own)
        return g_strdup_printf("This is %s. It has nothing to run, as the plan has only %.0f "
                               "scenario run%s; `faultlab merge` needs it all the same.",
                               name, planned, planned == 1 ? "" : "s");
    return g_strdup_printf("This is %s, with %d of the plan's %.0f scenario runs. `faultlab merge` "
                           "joins the shards, for the whole run's verdict and any cliffs.",
                           name, own, planned);
}

char *fl_shards_origin(const cJSON *result)
{
    const cJSON *merged = fl_json_get(result, "merged");
    g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
    int found = 0;

    FL_JSON_EACH (shard, fl_json_get(merged, "shards")) {
        const char *name = fl_json_string(fl_json_get(shard, "host"), "name");
        g_hash_table_add(hosts, (char *)(name ? name : ""));
        found++;
    }
    if (!found)
        return g_strdup("No shard had a result to merge.");
    return g_strdup_printf("It was merged from %d of %.0f shards, which ran on %u host%s.", found,
                           fl_json_number(merged, "count", 0), g_hash_table_size(hosts),
                           g_hash_table_size(hosts) == 1 ? "" : "s");
}

void fl_shards_plan(GString *out, const cJSON *result)
{
    g_autofree char *extent = fl_shards_extent(result);

    g_string_append(out, fl_entries_all(result).count ? "\n" : "");
    fl_layout_paragraph(out, "", "%s", extent);
}

void fl_shards_closing(GString *out, const cJSON *result, const char *folder)
{
    struct fl_points all = fl_entries_all(result);

    g_string_append(out, all.count > 1 ? "\n" : "");
    for (const cJSON *entry = all.first; all.count > 1 && entry; entry = entry->next) {
        g_autofree char *label = fl_sentence_entry(entry);
        fl_layout_judged(out, (int)strlen("inconclusive"), fl_json_string(entry, "verdict"), label);
    }
    fl_shards_plan(out, result);
    /* A lone entry has said where the files are. */
    fl_terminal_ending(out, result, all.count == 1 ? NULL : folder, "Verdict of the shard: ");
}

/* Where there is a matrix, the story speaks of that and not of cliffs. */
static void render_matrix(GString *out, const cJSON *result)
{
    g_autoptr(GPtrArray) table = fl_tables_matrix(fl_json_get(result, "matrix"));
    int cliffs = 0;

    fl_table_render(out, table, false);
    g_string_append_c(out, '\n');
    FL_JSON_EACH (sweep, fl_json_get(result, "sweeps"))
        FL_JSON_EACH (cliff, fl_json_get(sweep, "cliffs")) {
            g_autofree char *heading =
                fl_cliffs_heading(cliff, fl_json_follow(result, "matrix.jdks"));
            if (!fl_cliffs_is_left_to_matrix(sweep, result) && cliffs++ < CLIFFS_SHOWN_MAX)
                fl_layout_paragraph(out, "", "%s: %s.", fl_json_string(sweep, "scenario"), heading);
        }
    if (cliffs > CLIFFS_SHOWN_MAX)
        g_string_append_printf(out, "%d more are in the report.\n", cliffs - CLIFFS_SHOWN_MAX);
    g_string_append(out, cliffs ? "\n" : "");
}

void fl_shards_merged(GString *out, const cJSON *result, const char *folder)
{
    g_autofree char *origin = fl_shards_origin(result);

    fl_layout_paragraph(out, "", "%s", origin);
    FL_JSON_EACH (warning, fl_json_follow(result, "merged.warnings"))
        fl_layout_paragraph(out, "Warning: ", "%s", warning->valuestring);
    g_string_append_c(out, '\n');
    if (fl_json_get(result, "matrix"))
        render_matrix(out, result);
    if (fl_entries_all(result).count)
        fl_terminal_story(out, result, folder);
    else
        fl_terminal_ending(out, result, folder, "Verdict: ");
}
