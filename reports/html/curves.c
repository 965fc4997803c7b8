/* Sweeps and searches as curves with their cliffs, and the matrix of JDKs as a grid. */
#include "lib/text.h"
#include "lib/units.h"
#include "reports/cliffs.h"
#include "reports/html/lanes.h"
#include "reports/html/sections.h"
#include "reports/sentences.h"
#include "reports/tables.h"

#include <math.h>

enum {
    LANES_MAX = 4,
    ARMS_MAX = 12,
    CURVES_MAX = 6, /* For each swept setting. */
    LABELS_MAX = 6, /* With more values, only the ends and the middle get one. */
    LABEL_CHARACTERS_MAX = 40,
    CLIFFS_MAX = 30,
    CLAUSES_MAX = 8,
    TABLE_POINTS_MAX = 48,
};

/* Entries that differ in one setting alone. */
struct curve {
    const char *path;
    GPtrArray *entries;
    GPtrArray *cliffs;
    const cJSON *jdks;
    const cJSON *fullest; /* It names the arms and the metrics. */
};

static const char *value_at(const struct curve *curve, guint index)
{
    const char *value =
        fl_json_string(fl_json_get(curve->entries->pdata[index], "point"), curve->path);

    return value ? value : "";
}

static double percent_at(const struct curve *curve, double index)
{
    return 100 * (index + 0.5) / curve->entries->len;
}

static double index_of(const struct curve *curve, const cJSON *value)
{
    for (guint i = 0; i < curve->entries->len; i++)
        if (fl_streq(value_at(curve, i), cJSON_GetStringValue(value)))
            return i;
    return NAN;
}

static double median_at(const struct curve *curve, guint index, const char *arm, const char *metric)
{
    return fl_json_number(fl_json_get(fl_result_arm(curve->entries->pdata[index], arm), "summary"),
                          metric, NAN);
}

static struct fl_range range_of(const struct curve *curve, const char *arm, const char *metric)
{
    struct fl_range range = fl_range_empty();

    for (guint i = 0; i < curve->entries->len; i++)
        fl_range_include(&range, median_at(curve, i, arm, metric));
    return range;
}

static struct fl_range range_in_all_arms(const struct curve *curve, const char *metric)
{
    struct fl_range range = fl_range_empty();

    FL_JSON_EACH_KEY (arm, fl_json_get(curve->fullest, "arms"))
        fl_range_include_range(&range, range_of(curve, arm->string, metric));
    return range;
}

static void consider_metric(GPtrArray *metrics, const struct curve *curve, const char *metric)
{
    if (metric && metrics->len < LANES_MAX &&
        !g_ptr_array_find_with_equal_func(metrics, metric, g_str_equal, NULL) &&
        !isnan(range_in_all_arms(curve, metric).max))
        g_ptr_array_add(metrics, (char *)metric);
}

/* The first that is judged, then those with a cliff, then whatever else tells something. */
static GPtrArray *choose_metrics(const struct curve *curve)
{
    const cJSON *entry = curve->fullest;
    const cJSON *expectations = fl_json_get(entry, "expectations");
    GPtrArray *metrics = g_ptr_array_new();

    consider_metric(metrics, curve, fl_json_string(fl_json_first(expectations), "metric"));
    for (guint i = 0; i < curve->cliffs->len; i++)
        FL_JSON_EACH (change, fl_json_get(curve->cliffs->pdata[i], "changes"))
            consider_metric(metrics, curve, fl_json_string(change, "metric"));
    FL_JSON_EACH (expectation, expectations)
        consider_metric(metrics, curve, fl_json_string(expectation, "metric"));
    FL_JSON_EACH (
        metric, metrics->len && fl_json_first(expectations) ? NULL : fl_json_get(entry, "metrics"))
        if (fl_tables_is_worth_a_row(entry, metric))
            consider_metric(metrics, curve, metric->string);
    return metrics;
}

static bool changes_metric(const cJSON *cliff, const char *arm, const char *metric)
{
    FL_JSON_EACH (change, fl_json_get(cliff, "changes"))
        if (fl_streq(fl_json_string(change, "arm"), arm) &&
            fl_streq(fl_json_string(change, "metric"), metric))
            return true;
    return false;
}

/* The verdict, or a text of this arm's. Neither has a curve of its own. */
static bool changes_words(const cJSON *cliff, const char *arm)
{
    FL_JSON_EACH (change, fl_json_get(cliff, "changes"))
        if (cJSON_IsString(fl_json_first(fl_json_get(change, "values"))) &&
            (!fl_json_string(change, "arm") || fl_streq(fl_json_string(change, "arm"), arm)))
            return true;
    return false;
}

static void mark_cliffs(GString *out, const struct curve *curve, const char *arm,
                        const char *metric)
{
    for (guint i = 0; i < MIN(curve->cliffs->len, CLIFFS_MAX); i++) {
        const cJSON *cliff = curve->cliffs->pdata[i];
        const cJSON *settings = fl_json_get(cliff, "settings");
        double below = index_of(curve, cJSON_GetArrayItem(settings, 0));
        double above = index_of(curve, cJSON_GetArrayItem(settings, 1));
        double left = percent_at(curve, fl_json_get(cliff, "at") ? above - 0.3 : below);
        double right = percent_at(curve, fl_json_get(cliff, "at") ? above + 0.3 : above);
        if (isnan(left + right))
            continue;
        if (changes_metric(cliff, arm, metric))
            fl_lanes_shade(out, "hatched cliff", left, right);
        if (changes_words(cliff, arm))
            fl_page_upright(out, "bound cliff", (left + right) / 2);
    }
}

static void render_lane(GString *out, const struct curve *curve, const char *arm,
                        const char *metric)
{
    const char *unit = fl_result_metric_text(curve->fullest, metric, "unit");
    struct fl_scale scale = fl_scale_linear(range_in_all_arms(curve, metric), unit);
    struct fl_range own = range_of(curve, arm, metric);
    g_autofree char *min = fl_format_value(own.min, unit);
    g_autofree char *max = fl_format_value(own.max, unit);
    g_autofree char *remark =
        fl_streq(min, max) ? g_strdup(min) : g_strconcat(min, " to ", max, NULL);

    fl_lanes_open(out, metric, isnan(own.min) ? "no data" : remark, &scale);
    mark_cliffs(out, curve, arm, metric);
    for (int is_line = 0; is_line <= 1; is_line++) {
        double previous = NAN;
        fl_lanes_open_path(out, is_line ? "line" : "knots");
        for (guint i = 0; i < curve->entries->len; i++) {
            double median = median_at(curve, i, arm, metric);
            if (!isnan(median))
                fl_lanes_point(out, !is_line || isnan(previous), percent_at(curve, i),
                               fl_scale_percent(&scale, median));
            previous = median;
        }
        fl_lanes_close_path(out);
    }
    fl_lanes_close(out);
}

static void render_label(GString *out, const struct curve *curve, guint index, double width,
                         const char *side)
{
    g_autoptr(cJSON) values = fl_json_from_strv((const char *[]){value_at(curve, index), NULL});
    g_auto(GStrv) names = fl_tables_name_values(values, curve->jdks);
    g_autofree char *label = fl_clip(names[0], LABEL_CHARACTERS_MAX);

    fl_markup(out, "<span style=\"width:%.2f%%;text-align:%s\">%s</span>", width, side, label);
}

/* Each label has a box of its own, so that long ones wrap and never meet. */
static void render_labels(GString *out, const struct curve *curve)
{
    guint count = curve->entries->len;
    guint middle = count / 2;

    fl_markup(out, "<div class=\"values\">");
    if (count <= LABELS_MAX) {
        for (guint i = 0; i < count; i++)
            render_label(out, curve, i, 100.0 / count, "center");
    } else {
        render_label(out, curve, 0, percent_at(curve, middle) - 15, "left");
        render_label(out, curve, middle, 30, "center");
        render_label(out, curve, count - 1, 85 - percent_at(curve, middle), "right");
    }
    fl_markup(out, "</div>\n");
}

static void render_curve(GString *out, const struct curve *curve, const char *others)
{
    g_autoptr(GPtrArray) metrics = choose_metrics(curve);
    const cJSON *entry = curve->fullest;
    int arms = cJSON_GetArraySize(fl_json_get(entry, "arms"));
    int shown = 0;

    if (!metrics->len)
        return;
    fl_markup(out,
              "<p class=\"aside\">Medians along <b>%s</b>%s%s. Its values are evenly spaced, and "
              "the arms "
              "share every axis.%s</p>\n<div class=\"panels\" data-count=\"%d\">\n",
              curve->path, others[0] ? ", at " : "", others,
              curve->cliffs->len ? " A metric's cliff is hatched, and a dashed line is where the "
                                   "verdict or a text changes."
                                 : "",
              MIN(arms, ARMS_MAX));
    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms")) {
        if (++shown > ARMS_MAX)
            break;
        fl_markup(out, "<figure class=\"card curve %s\"><figcaption><b>%s</b></figcaption>\n",
                  fl_page_role(entry, arm->string), arm->string);
        for (guint i = 0; i < metrics->len; i++)
            render_lane(out, curve, arm->string, metrics->pdata[i]);
        render_labels(out, curve);
        fl_markup(out, "</figure>\n");
    }
    fl_markup(out, "</div>\n");
    fl_page_left_out(out, arms - ARMS_MAX, "Arms");
}

/* The record's `point` without the setting that a curve follows. */
static char *others_of(const cJSON *record, const char *path)
{
    g_autoptr(cJSON) point = cJSON_Duplicate(fl_json_get(record, "point"), true);

    cJSON_DeleteItemFromObjectCaseSensitive(point, path);
    return fl_sentence_point(point);
}

static void render_curve_at(const struct fl_page *page, const cJSON *sweep, const char *path,
                            const char *others)
{
    struct fl_points points = fl_result_sweep_points(page->source->result, sweep);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) cliffs = g_ptr_array_new();

    for (const cJSON *entry = points.first; points.count-- > 0; entry = entry->next) {
        g_autofree char *own = others_of(entry, path);
        if (fl_streq(own, others))
            g_ptr_array_add(entries, (cJSON *)entry);
    }
    FL_JSON_EACH (cliff, fl_json_get(sweep, "cliffs")) {
        g_autofree char *own = others_of(cliff, path);
        if (fl_streq(fl_json_string(cliff, "path"), path) && fl_streq(own, others))
            g_ptr_array_add(cliffs, cliff);
    }
    if (entries->len > 1)
        render_curve(page->out,
                     &(struct curve){
                         path, entries, cliffs, fl_json_follow(page->source->result, "matrix.jdks"),
                         fl_entries_fullest(fl_result_sweep_points(page->source->result, sweep))},
                     others);
}

/* One curve for each combination of the other settings, starting with those that have a cliff. */
static void render_curves_along(const struct fl_page *page, const cJSON *sweep, const char *path)
{
    struct fl_points points = fl_result_sweep_points(page->source->result, sweep);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    int shown = 0;

    FL_JSON_EACH (cliff, fl_json_get(sweep, "cliffs"))
        if (fl_streq(fl_json_string(cliff, "path"), path))
            g_ptr_array_add(records, cliff);
    for (const cJSON *entry = points.first; points.count-- > 0; entry = entry->next)
        g_ptr_array_add(records, (cJSON *)entry);
    for (guint i = 0; i < records->len; i++) {
        char *others = others_of(records->pdata[i], path);
        if (g_hash_table_add(seen, others) && shown < CURVES_MAX && !fl_page_is_full(page)) {
            render_curve_at(page, sweep, path, others);
            shown++;
        }
    }
    fl_page_left_out(page->out, (int)g_hash_table_size(seen) - shown, "Curves");
}

static void render_cliffs(GString *out, const cJSON *entry, const cJSON *cliffs, const cJSON *jdks)
{
    int count = 0;

    FL_JSON_EACH (cliff, cliffs) {
        if (++count > CLIFFS_MAX)
            continue;
        g_autofree char *heading = fl_cliffs_heading(cliff, jdks);
        g_autoptr(GPtrArray) clauses = fl_cliffs_changes(entry, cliff, jdks);
        fl_markup(out, "<p class=\"label\">%s</p>\n<ul>\n", heading);
        for (guint i = 0; i < MIN(clauses->len, CLAUSES_MAX); i++)
            fl_markup(out, "<li>%s</li>\n", (const char *)clauses->pdata[i]);
        fl_markup(out, "</ul>\n");
        fl_page_left_out(out, (int)clauses->len - CLAUSES_MAX, "Changes");
    }
    fl_page_left_out(out, count - CLIFFS_MAX, "Cliffs");
}

static void render_sweep(const struct fl_page *page, const cJSON *sweep)
{
    const cJSON *jdks = fl_json_follow(page->source->result, "matrix.jdks");
    struct fl_points points = fl_result_sweep_points(page->source->result, sweep);
    g_autofree char *heading =
        g_strconcat("The sweep of ", fl_json_string(points.first, "name"), NULL);

    fl_page_heading(page, heading);
    FL_JSON_EACH_KEY (values, fl_json_get(sweep, "values"))
        if (cJSON_GetArraySize(values) > 1)
            render_curves_along(page, sweep, values->string);
    render_cliffs(page->out, points.first, fl_json_get(sweep, "cliffs"), jdks);
    if (points.count <= TABLE_POINTS_MAX)
        fl_page_table(page->out, fl_tables_sweep(points, jdks), true);
}

/* A bisection's probes are in order once those that agree with the low end come first. */
static void render_search(const struct fl_page *page, const cJSON *search)
{
    const cJSON *low_end = fl_entries_all(page->source->result).first;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) cliffs = g_ptr_array_new();
    int lows = 0;

    for (const cJSON *entry = low_end; entry; entry = entry->next) {
        bool is_low = entry != low_end->next && fl_result_has_verdict(entry, FL_MET) ==
                                                    fl_result_has_verdict(low_end, FL_MET);
        g_ptr_array_insert(entries, is_low ? lows++ : lows, (cJSON *)entry);
    }
    FL_JSON_EACH (cliff, fl_json_get(search, "cliffs"))
        g_ptr_array_add(cliffs, cliff);
    fl_page_heading(page, "The search");
    render_curve(page->out,
                 &(struct curve){fl_json_string(search, "path"), entries, cliffs, NULL,
                                 fl_entries_fullest(fl_entries_all(page->source->result))},
                 "");
    render_cliffs(page->out, low_end, fl_json_get(search, "cliffs"), NULL);
}

void fl_section_sweeps(const struct fl_page *page)
{
    const cJSON *result = page->source->result;
    int left_out = 0;

    if (fl_json_get(result, "matrix")) {
        fl_page_heading(page, "Scenarios by JDK");
        fl_page_table(page->out, fl_tables_matrix(fl_json_get(result, "matrix")), true);
    }
    if (fl_json_get(result, "search"))
        render_search(page, fl_json_get(result, "search"));
    FL_JSON_EACH (sweep, fl_json_get(result, "sweeps")) {
        if (fl_cliffs_is_left_to_matrix(sweep, result))
            continue;
        if (fl_page_is_full(page))
            left_out++;
        else
            render_sweep(page, sweep);
    }
    fl_page_left_out(page->out, left_out, "Sweeps");
}
