/* trials.csv: a row for each trial, and a column for each metric. */
#include "lib/text.h"
#include "reports/entries.h"
#include "reports/files.h"
#include "reports/sentences.h"

static const char *const FIXED_COLUMNS[] = {"scenario", "point",    "side",   "arm",    "jdk",
                                            "round",    "sequence", "status", "reason", NULL};

struct columns {
    GPtrArray *metrics;
    GHashTable *positions; /* Counted from 1. */
};

/* Quotes alone would not keep a spreadsheet from running a formula. */
static void append_text(GString *out, const char *text)
{
    g_autofree char *printable = fl_printable(text ? text : "");
    g_autoptr(GString) cell = g_string_new(printable);
    char first = printable[strspn(printable, " \n")];

    if (first && (strchr("=+-@", first) || strchr("\t\r", text[0])))
        g_string_prepend_c(cell, '\'');
    /* Some spreadsheets split at semicolons too. */
    bool needs_quotes = strpbrk(cell->str, ",;\"\n");
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, needs_quotes ? "\"%s\"" : "%s", cell->str);
}

static void append_value(GString *out, const cJSON *value)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_c(out, ',');
    if (cJSON_IsString(value)) {
        append_text(out, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        g_snprintf(number, sizeof number, "%.15g", value->valuedouble);
        g_string_append(out, number);
    }
}

static void find_columns(struct columns *columns, const cJSON *arm)
{
    FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
        FL_JSON_EACH_KEY (metric, fl_json_get(trial, "metrics")) {
            if (g_hash_table_contains(columns->positions, metric->string))
                continue;
            g_ptr_array_add(columns->metrics, metric->string);
            g_hash_table_insert(columns->positions, metric->string,
                                GUINT_TO_POINTER(columns->metrics->len));
        }
}

static void render_header(GString *out, const struct columns *columns)
{
    g_autofree char *fixed = g_strjoinv(",", (GStrv)FIXED_COLUMNS);

    g_string_append(out, fixed);
    for (guint i = 0; i < columns->metrics->len; i++) {
        const char *metric = columns->metrics->pdata[i];
        g_autofree char *name =
            g_strconcat(metric, g_strv_contains(FIXED_COLUMNS, metric) ? " (metric)" : "", NULL);
        append_text(g_string_append_c(out, ','), name);
    }
    g_string_append_c(out, '\n');
}

static void render_trial(GString *out, const struct columns *columns, const cJSON *trial)
{
    g_autofree const cJSON **values = g_new0(const cJSON *, columns->metrics->len + 1);

    for (const char *const *key = (const char *[]){"round", "sequence", "status", "reason", NULL};
         *key; key++)
        append_value(out, fl_json_get(trial, *key));
    FL_JSON_EACH_KEY (metric, fl_json_get(trial, "metrics"))
        values[GPOINTER_TO_UINT(g_hash_table_lookup(columns->positions, metric->string))] = metric;
    for (guint i = 1; i <= columns->metrics->len; i++)
        append_value(out, values[i]);
    g_string_append_c(out, '\n');
}

static void render_entry(GString *out, const struct columns *columns, const cJSON *entry,
                         const char *name)
{
    g_autofree char *point = fl_sentence_point(fl_json_get(entry, "point"));

    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms")) {
        g_autoptr(GString) start = g_string_new(NULL);
        const char *cells[] = {name, point, fl_json_string(entry, "side"), arm->string,
                               fl_json_string(fl_json_get(arm, "jdk"), "version")};
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            append_text(g_string_append(start, i ? "," : ""), cells[i]);
        FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
            render_trial(g_string_append(out, start->str), columns, trial);
    }
}

void fl_csv_render(GString *out, const struct fl_report_source *source)
{
    const cJSON *entries = fl_json_get(source->result, "scenarios");
    g_auto(GStrv) names = fl_entries_distinct_names(source->result);
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    struct columns columns = {metrics, positions};
    char **name = names;

    FL_JSON_EACH (entry, entries)
        FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
            find_columns(&columns, arm);
    render_header(out, &columns);
    FL_JSON_EACH (entry, entries)
        render_entry(out, &columns, entry, *name++);
}
