#include "reports/cliffs.h"

#include "lib/text.h"
#include "reports/sentences.h"
#include "reports/tables.h"

static bool is_like(const cJSON *change, const cJSON *other)
{
    return fl_streq(fl_json_string(change, "metric"), fl_json_string(other, "metric")) &&
           cJSON_Compare(fl_json_get(change, "values"), fl_json_get(other, "values"), true);
}

/* One sentence for all the arms in which it is the same; NULL for all but the first of them. */
static char *describe_change(const cJSON *entry, const cJSON *cliff, const cJSON *change,
                             GStrv settings)
{
    const char *metric = fl_json_string(change, "metric");
    const cJSON *values = fl_json_get(change, "values");
    g_autoptr(GPtrArray) arms = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

    FL_JSON_EACH (other, fl_json_get(cliff, "changes"))
        if (is_like(change, other))
            g_ptr_array_add(arms, (char *)fl_json_string(other, "arm"));
    if (!fl_streq(arms->pdata[0], fl_json_string(change, "arm")))
        return NULL;
    FL_JSON_EACH (value, values)
        g_ptr_array_add(texts,
                        metric ? fl_sentence_value(entry, metric, value) : fl_json_to_text(value));
    g_autofree char *names = metric ? fl_join_words(arms, "and") : NULL;
    g_autofree char *subject =
        metric ? g_strconcat(metric, " in ", names, NULL) : g_strdup("the verdict");
    char **said = (char **)texts->pdata;
    if (fl_json_get(cliff, "at"))
        return g_strdup_printf("%s is %s, against %s at %s and %s at %s", subject, said[1], said[0],
                               settings[0], said[2], settings[2]);
    return g_strdup_printf("%s goes from %s to %s", subject, said[0], said[1]);
}

char *fl_cliffs_heading(const cJSON *cliff, const cJSON *jdks)
{
    g_auto(GStrv) settings = fl_tables_name_values(fl_json_get(cliff, "settings"), jdks);
    g_autofree char *label =
        fl_sentence_label(fl_json_string(cliff, "path"), fl_json_get(cliff, "point"));

    if (fl_json_get(cliff, "at"))
        return g_strdup_printf("A cliff at exactly %s of %s", settings[1], label);
    return g_strdup_printf("A cliff between %s and %s of %s", settings[0], settings[1], label);
}

GPtrArray *fl_cliffs_changes(const cJSON *entry, const cJSON *cliff, const cJSON *jdks)
{
    g_auto(GStrv) settings = fl_tables_name_values(fl_json_get(cliff, "settings"), jdks);
    GPtrArray *clauses = g_ptr_array_new_with_free_func(g_free);

    FL_JSON_EACH (change, fl_json_get(cliff, "changes")) {
        char *clause = describe_change(entry, cliff, change, settings);
        if (clause)
            g_ptr_array_add(clauses, clause);
    }
    return clauses;
}

bool fl_cliffs_is_left_to_matrix(const cJSON *sweep, const cJSON *result)
{
    const cJSON *values = fl_json_get(sweep, "values");

    return cJSON_GetArraySize(values) == 1 && fl_json_get(values, "jdk") &&
           cJSON_GetArraySize(fl_json_get(result, "scenarios")) >
               fl_json_number(sweep, "entry_count", 0);
}

char *fl_cliffs_search_finding(const cJSON *result)
{
    const cJSON *search = fl_json_get(result, "search");
    const cJSON *below = fl_result_entry_at(result, search, "entry_below");
    const cJSON *above = fl_result_entry_at(result, search, "entry_above");
    const char *path = fl_json_string(search, "path");
    const char *low = fl_json_string(fl_json_get(below, "point"), path);
    const char *high = fl_json_string(fl_json_get(above, "point"), path);
    bool holds_above = fl_result_has_verdict(above, FL_MET);

    if (fl_json_flag(search, "ends_agree"))
        return g_strdup_printf("No flip was found: the scenario %s end. Widen the range.",
                               holds_above ? "holds at each" : "does not hold at either");
    if (fl_json_string(search, "flips_at"))
        return g_strdup_printf("The verdict flips at %s: %s is the %s value that holds.", high,
                               holds_above ? high : low, holds_above ? "smallest" : "largest");
    if (fl_json_get(search, "entry_above"))
        return g_strdup_printf("The search stopped early. The verdict flips between %s and %s.",
                               low, high);
    return g_strdup("The search stopped at its ends.");
}
