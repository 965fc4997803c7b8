#include "reports/html/strips.h"

#include "lib/result.h"
#include "lib/text.h"
#include "lib/units.h"
#include "reports/entries.h"
#include "reports/sentences.h"

#include <math.h>

enum {
    /* Up to this many trials in an entry, each dot has a tooltip. */
    TITLED_TRIALS_MAX = 300,
    /* Past it, dots that would cover each other exactly are drawn once. */
    DENSE_COLUMNS = 1000,
    DOT_ROWS = 5,
    /* A linear axis would squeeze an arm into a point. */
    LOG_SPAN = 50,
    TEXTS_MAX = 8,
};

/* Keeps marks off the very ends of a log axis. */
static const double MARGIN = 1.02;

static const cJSON *value_in(const cJSON *trial, const char *metric)
{
    return fl_result_is_sound(trial) ? fl_json_get(fl_json_get(trial, "metrics"), metric) : NULL;
}

/* The bounds that the expectation sets on the values themselves of this arm; else NaN. */
static struct fl_range bounds_on(const cJSON *expectation, const cJSON *arm, const char *metric)
{
    double equals = fl_json_number(expectation, "equals", NAN);

    if (fl_json_get(expectation, "versus") ||
        !fl_streq(fl_json_string(expectation, "metric"), metric) ||
        !fl_streq(fl_json_string(expectation, "arm"), arm->string))
        return fl_range_empty();
    return (struct fl_range){fl_json_number(expectation, "at_least", equals),
                             fl_json_number(expectation, "at_most", equals)};
}

static void render_bounds(GString *out, const struct fl_scale *scale, struct fl_range bounds)
{
    double left = isnan(bounds.min) ? 0 : fl_scale_percent(scale, bounds.min);
    double right = isnan(bounds.max) ? 100 : fl_scale_percent(scale, bounds.max);

    if (isnan(bounds.min) && isnan(bounds.max))
        return;
    fl_markup(out, "<rect class=\"passes\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"/>", left,
              fmax(right - left, 0));
    if (!isnan(bounds.min))
        fl_page_upright(out, "bound", left);
    if (!isnan(bounds.max) && bounds.max != bounds.min)
        fl_page_upright(out, "bound", right);
}

/* Trials take turns at the heights, starting in the middle, so that equal ones stay apart. */
static int height_of(int index)
{
    static const int heights[DOT_ROWS] = {18, 12, 24, 6, 30};

    return heights[index % DOT_ROWS];
}

static void render_dots(GString *out, const struct fl_scale *scale, const cJSON *arm,
                        const char *metric)
{
    int index = 0;

    FL_JSON_EACH (trial, fl_json_get(arm, "trials")) {
        const cJSON *value = value_in(trial, metric);
        if (!cJSON_IsNumber(value))
            continue;
        g_autofree char *figure = fl_format_value(value->valuedouble, scale->unit);
        fl_markup(out,
                  "<circle class=\"trial\" cx=\"%.2f%%\" cy=\"%d\" r=\"3.8\"><title>Trial %.0f: "
                  "%s</title></circle>",
                  fl_scale_percent(scale, value->valuedouble), height_of(index++),
                  fl_json_number(trial, "round", 0), figure);
    }
}

static void render_dense_dots(GString *out, const struct fl_scale *scale, const cJSON *arm,
                              const char *metric)
{
    bool is_drawn[DENSE_COLUMNS + 1][DOT_ROWS] = {0};
    int index = 0;

    fl_markup(out,
              "<svg viewBox=\"0 0 %d 36\" preserveAspectRatio=\"none\"><path class=\"trials\" d=\"",
              DENSE_COLUMNS);
    FL_JSON_EACH (trial, fl_json_get(arm, "trials")) {
        const cJSON *value = value_in(trial, metric);
        if (!cJSON_IsNumber(value))
            continue;
        int column = (int)lround(fl_scale_percent(scale, value->valuedouble) * DENSE_COLUMNS / 100);
        if (!is_drawn[column][index % DOT_ROWS])
            fl_markup(out, "M%d %dh.1", column, height_of(index));
        is_drawn[column][index++ % DOT_ROWS] = true;
    }
    fl_markup(out, "\"/></svg>");
}

static void open_strip(GString *out, const char *role, const char *name, const char *figure,
                       const struct fl_scale *scale)
{
    fl_markup(out, "<div class=\"strip %s\"><p><span>%s</span> <b>%s</b></p>", role, name, figure);
    fl_markup(out, "<svg role=\"img\" aria-label=\"%s: %s\">", name, figure);
    fl_markup(out, "<rect class=\"frame\" width=\"100%%\" height=\"100%%\"/>");
    fl_page_grid(out, scale);
}

static void render_axis(GString *out, const struct fl_scale *scale, const char *caption)
{
    fl_markup(out, "<div class=\"strip under\"><p>%s</p>", caption);
    fl_page_axis(out, scale);
    fl_markup(out, "</div>\n");
}

static void render_numbers(GString *out, const struct fl_scale *scale, const cJSON *entry,
                           const cJSON *arm, const char *metric)
{
    double median = fl_json_number(fl_json_get(arm, "summary"), metric, NAN);
    g_autofree char *figure = fl_sentence_cell(entry, arm, metric);

    open_strip(out, fl_page_role(entry, arm->string), arm->string, figure, scale);
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        render_bounds(out, scale, bounds_on(expectation, arm, metric));
    if (!isnan(median))
        fl_page_upright(out, "median", fl_scale_percent(scale, median));
    if (fl_result_count_trials(entry) <= TITLED_TRIALS_MAX)
        render_dots(out, scale, arm, metric);
    else
        render_dense_dots(out, scale, arm, metric);
    fl_markup(out, "</svg></div>\n");
}

static void render_texts(GString *out, const cJSON *arm, const char *metric)
{
    g_autoptr(cJSON) counts = cJSON_CreateObject();
    int others = 0;

    FL_JSON_EACH (trial, fl_json_get(arm, "trials")) {
        const char *text = cJSON_GetStringValue(value_in(trial, metric));
        if (text && (fl_json_get(counts, text) || cJSON_GetArraySize(counts) < TEXTS_MAX))
            fl_json_increase(counts, text, 1);
        else
            others += text != NULL;
    }
    if (!counts->child)
        return;
    fl_markup(out, "<div class=\"strip\"><p>%s</p><p class=\"texts\">", arm->string);
    FL_JSON_EACH_KEY (count, counts) {
        g_autofree char *text = fl_clip(count->string, 200);
        fl_markup(out, "<b>%s</b> in %d of %d trials%s", text, count->valueint,
                  fl_result_count_sound(arm), count->next ? "; " : "");
    }
    fl_markup(out, others ? "; other texts in %d</p></div>\n" : "</p></div>\n", others);
}

void fl_strips_trials(GString *out, const cJSON *entry, const char *metric, const GPtrArray *arms)
{
    const char *unit = fl_result_metric_text(entry, metric, "unit");
    g_autoptr(GPtrArray) numeric = g_ptr_array_new();
    struct fl_range range = fl_range_empty();

    for (guint i = 0; i < arms->len; i++) {
        struct fl_range own = fl_range_empty();
        render_texts(out, arms->pdata[i], metric);
        FL_JSON_EACH (trial, fl_json_get(arms->pdata[i], "trials"))
            fl_range_include(&own, cJSON_GetNumberValue(value_in(trial, metric)));
        if (isnan(own.min))
            continue;
        g_ptr_array_add(numeric, arms->pdata[i]);
        fl_range_include_range(&range, own);
        FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
            fl_range_include_range(&range, bounds_on(expectation, arms->pdata[i], metric));
    }
    if (!numeric->len)
        return;
    bool needs_log = range.min > 0 && range.max > LOG_SPAN * range.min;
    struct fl_scale scale = needs_log ? fl_scale_log(range, unit) : fl_scale_linear(range, unit);
    for (guint i = 0; i < numeric->len; i++)
        render_numbers(out, &scale, entry, numeric->pdata[i], metric);
    render_axis(out, &scale, needs_log ? "log scale" : "");
}

static void render_ratio(GString *out, const struct fl_scale *scale,
                         const struct fl_ratio_strip *strip)
{
    double ratio = fl_result_ratio(strip->figures, "ratio");
    double low = fl_result_ratio(strip->figures, "low");
    double high = fl_result_ratio(strip->figures, "high");
    bool is_off_scale = ratio <= 0 || isinf(ratio);
    g_autofree char *name = g_strdup_printf("%s ÷ %s", strip->top, strip->bottom);
    g_autofree char *number = isinf(ratio) ? g_strdup("∞") : fl_format_value(ratio, NULL);
    g_autofree char *figure = g_strconcat(number, is_off_scale ? ", off the axis" : "×", NULL);

    open_strip(out, strip->role, name, figure, scale);
    render_bounds(out, scale, (struct fl_range){strip->at_least, strip->at_most});
    if (!isnan(low) && !isnan(high))
        fl_markup(out, "<line class=\"interval\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"18\" y2=\"18\"/>",
                  fl_scale_percent(scale, low), fl_scale_percent(scale, high));
    fl_markup(out, "<circle class=\"ratio\" cx=\"%.2f%%\" cy=\"18\" r=\"4.5\"/></svg></div>\n",
              fl_scale_percent(scale, ratio));
}

void fl_strips_ratios(GString *out, const GArray *ratios)
{
    struct fl_range range = {1, 1};

    if (!ratios->len)
        return;
    for (guint i = 0; i < ratios->len; i++) {
        const struct fl_ratio_strip *strip = &g_array_index(ratios, struct fl_ratio_strip, i);
        const double marks[] = {
            fl_result_ratio(strip->figures, "ratio"), fl_result_ratio(strip->figures, "low"),
            fl_result_ratio(strip->figures, "high"), strip->at_least, strip->at_most};
        for (size_t j = 0; j < G_N_ELEMENTS(marks); j++)
            if (marks[j] > 0)
                fl_range_include_range(&range,
                                       (struct fl_range){marks[j] / MARGIN, marks[j] * MARGIN});
    }
    struct fl_scale scale = fl_scale_log(range, FL_SCALE_RATIO);
    for (guint i = 0; i < ratios->len; i++)
        render_ratio(out, &scale, &g_array_index(ratios, struct fl_ratio_strip, i));
    render_axis(out, &scale, "ratio, log scale");
}
