#include "reports/tables.h"

#include "lib/text.h"
#include "reports/layout.h"
#include "reports/sentences.h"

bool fl_tables_is_judged(const cJSON *entry, const char *metric)
{
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        if (fl_streq(fl_json_string(expectation, "metric"), metric))
            return true;
    return false;
}

/* Of the runner's many metrics, a few always tell something, and a few do unless they are zero. */
bool fl_tables_is_worth_a_row(const cJSON *entry, const cJSON *metric)
{
    static const char *const always[] = {"wall_time", "cpu_time", "memory_anon_peak",
                                         "memory_of_limit", NULL};
    static const char *const unless_zero[] = {"timed_out",      "oom_kills",   "throttled_time",
                                              "pids_refused",   "errors",      "unfinished",
                                              "syscall_faults", "stop_killed", NULL};
    static const char *const if_judged[] = {"error_rate", "schedule_lag", "healthy_before",
                                            "healthy_after", NULL};
    static const char *const of_neighbors[] = {".iops", ".operations_per_second", NULL};
    bool needs_to_be_nonzero = g_strv_contains(unless_zero, metric->string) ||
                               fl_streq(fl_json_string(metric, "from"), "target") ||
                               fl_streq(fl_json_string(metric, "from"), "dependency");

    if (fl_streq(fl_json_string(metric, "from"), "neighbor") &&
        !g_strv_contains(of_neighbors, metric->string + strcspn(metric->string, ".")))
        return false;
    if (g_strv_contains(if_judged, metric->string) ||
        (fl_streq(fl_json_string(metric, "from"), "runner") && !needs_to_be_nonzero &&
         !g_strv_contains(always, metric->string)))
        return false;
    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        const cJSON *value = fl_json_get(fl_json_get(arm, "summary"), metric->string);
        if (value && (!needs_to_be_nonzero || value->valuedouble != 0))
            return true;
    }
    return false;
}

static void add_metric_row(GPtrArray *table, const cJSON *entry, const char *metric)
{
    GPtrArray *row = fl_table_add_row(table, metric);

    FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
        g_ptr_array_add(row, fl_sentence_cell(entry, arm, metric));
}

void fl_tables_add_header(GPtrArray *table, const cJSON *entry, const char *corner)
{
    GPtrArray *header = fl_table_add_row(table, corner);

    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms"))
        g_ptr_array_add(header, g_strdup(arm->string));
}

/* A comparison's arms stop once they are decided, and an error can end a round halfway. */
static char *describe_sample(const cJSON *entry)
{
    int fewest = G_MAXINT;
    int most = 0;

    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        int count = fl_result_count_sound(arm);
        fewest = count ? MIN(fewest, count) : fewest;
        most = MAX(most, count);
    }
    if (most <= 1)
        return g_strdup(most ? "1 trial" : "no sound trial");
    return fewest < most ? g_strdup_printf("median of %d to %d", fewest, most)
                         : g_strdup_printf("median of %d", most);
}

GPtrArray *fl_tables_medians(const cJSON *entry, int unjudged_max, int *ret_left_out)
{
    g_autofree char *corner = describe_sample(entry);
    GPtrArray *table = fl_table_new();
    int unjudged = 0;

    fl_tables_add_header(table, entry, corner);
    FL_JSON_EACH_KEY (metric, fl_json_get(entry, "metrics"))
        if (fl_tables_is_judged(entry, metric->string))
            add_metric_row(table, entry, metric->string);
    FL_JSON_EACH_KEY (metric, fl_json_get(entry, "metrics"))
        if (!fl_tables_is_judged(entry, metric->string) &&
            fl_tables_is_worth_a_row(entry, metric) && ++unjudged <= unjudged_max)
            add_metric_row(table, entry, metric->string);
    *ret_left_out = MAX(unjudged - unjudged_max, 0);
    return table;
}

static void add_swept_row(GPtrArray *table, struct fl_points points, const char *arm,
                          const char *metric)
{
    bool has_one_arm = cJSON_GetArraySize(fl_json_get(points.first, "arms")) == 1;
    g_autofree char *label =
        has_one_arm ? g_strdup(metric) : g_strconcat(metric, " in ", arm, NULL);
    const cJSON *entry = points.first;

    for (guint i = 0; i < table->len; i++)
        if (fl_streq(((GPtrArray *)table->pdata[i])->pdata[0], label))
            return;
    GPtrArray *row = fl_table_add_row(table, label);
    for (int i = 0; i < points.count; i++, entry = entry->next)
        g_ptr_array_add(row, fl_sentence_cell(entry, fl_result_arm(entry, arm), metric));
}

/* Two builds of one version are told apart as they were typed. */
static const char *name_of_jdk(const cJSON *jdk, const cJSON *jdks)
{
    FL_JSON_EACH (other, jdks)
        if (other != jdk && cJSON_Compare(other, jdk, true))
            return jdk->string;
    return cJSON_IsString(jdk) ? jdk->valuestring : jdk->string;
}

GStrv fl_tables_name_values(const cJSON *values, const cJSON *jdks)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    FL_JSON_EACH (value, values) {
        const cJSON *jdk =
            strchr(value->valuestring, '/') ? fl_json_get(jdks, value->valuestring) : NULL;
        g_strv_builder_add(names, jdk ? name_of_jdk(jdk, jdks) : value->valuestring);
    }
    return g_strv_builder_end(names);
}

GPtrArray *fl_tables_sweep(struct fl_points points, const cJSON *jdks)
{
    GPtrArray *table = fl_table_new();
    const cJSON *entry = points.first;

    FL_JSON_EACH_KEY (setting, fl_json_get(points.first, "point"))
        fl_table_add_row(table, setting->string);
    GPtrArray *verdicts = fl_table_add_row(table, "verdict");
    for (int i = 0; i < points.count; i++, entry = entry->next) {
        g_auto(GStrv) values = fl_tables_name_values(fl_json_get(entry, "point"), jdks);
        for (guint row = 0; values[row]; row++)
            g_ptr_array_add(table->pdata[row], g_strdup(values[row]));
        g_ptr_array_add(verdicts, g_strdup(fl_json_string(entry, "verdict")));
    }
    FL_JSON_EACH (expectation, fl_json_get(points.first, "expectations"))
        for (const char *const *key = (const char *[]){"versus", "arm", NULL}; *key; key++)
            if (fl_json_string(expectation, *key))
                add_swept_row(table, points, fl_json_string(expectation, *key),
                              fl_json_string(expectation, "metric"));
    const cJSON *fullest = fl_entries_fullest(points);
    FL_JSON_EACH_KEY (arm, fl_json_get(fullest, "arms"))
        FL_JSON_EACH_KEY (metric, fl_json_get(fullest, "metrics"))
            if (!fl_json_first(fl_json_get(fullest, "expectations")) &&
                fl_tables_is_worth_a_row(fullest, metric))
                add_swept_row(table, points, arm->string, metric->string);
    return table;
}

GPtrArray *fl_tables_matrix(const cJSON *matrix)
{
    const cJSON *jdks = fl_json_get(matrix, "jdks");
    GPtrArray *table = fl_table_new();
    GPtrArray *header = fl_table_add_row(table, "JDK");

    FL_JSON_EACH (jdk, jdks)
        g_ptr_array_add(header, g_strdup(name_of_jdk(jdk, jdks)));
    FL_JSON_EACH (row, fl_json_get(matrix, "rows")) {
        g_autofree char *label =
            fl_sentence_label(fl_json_string(row, "scenario"), fl_json_get(row, "point"));
        GPtrArray *cells = fl_table_add_row(table, label);
        FL_JSON_EACH_KEY (jdk, jdks) {
            const char *cell = fl_json_string(fl_json_get(row, "cells"), jdk->string);
            g_ptr_array_add(cells, g_strdup(cell ? cell : "-"));
        }
    }
    return table;
}
