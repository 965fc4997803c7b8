#include "reports/sentences.h"

#include "lib/result.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

enum {
    SETTING_CHARACTERS_MAX = 120,
    CELL_CHARACTERS_MAX = 24,
};

char *fl_sentence_value(const cJSON *entry, const char *metric, const cJSON *value)
{
    return cJSON_IsNumber(value)
               ? fl_format_value(value->valuedouble, fl_result_metric_text(entry, metric, "unit"))
               : fl_json_to_text(value);
}

char *fl_sentence_value_beside(const cJSON *entry, const char *metric, const cJSON *value,
                               const cJSON *other)
{
    g_autofree char *text = fl_sentence_value(entry, metric, value);
    g_autofree char *other_text = fl_sentence_value(entry, metric, other);

    return fl_streq(text, other_text) && !cJSON_Compare(value, other, true)
               ? fl_json_to_text(value)
               : g_steal_pointer(&text);
}

/* Rounding must not make a figure that missed its bound look as if it had met it. */
static char *format_beside_bounds(const cJSON *expectation, double value, const char *unit)
{
    static const char *const keys[] = {"equals", "at_least", "at_most"};
    g_autofree char *text = fl_format_value(value, unit);

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        double bound = fl_json_number(expectation, keys[i], value);
        g_autofree char *bound_text = fl_format_value(bound, unit);
        if (fabs(bound - value) > 1e-9 * fabs(bound) && fl_streq(text, bound_text))
            return g_strdup_printf("%.10g", value);
    }
    return g_steal_pointer(&text);
}

static char *format_ratio(const cJSON *expectation, const char *key)
{
    double ratio = fl_result_ratio(expectation, key);

    return isinf(ratio) ? g_strdup("infinity") : format_beside_bounds(expectation, ratio, NULL);
}

static void append_ratio(GString *text, const cJSON *expectation)
{
    g_autofree char *ratio = format_ratio(expectation, "ratio");

    g_string_append_printf(text, " is %s times %s's", ratio, fl_json_string(expectation, "versus"));
    if (!fl_json_get(expectation, "low")) {
        g_string_append(text, " (too few trials for an interval)");
        return;
    }
    g_autofree char *low = format_ratio(expectation, "low");
    g_autofree char *high = format_ratio(expectation, "high");
    g_string_append_printf(text, " (%s to %s)", low, high);
}

static void append_numbers(GString *text, const cJSON *expectation, const char *unit)
{
    g_autofree char *min =
        format_beside_bounds(expectation, fl_json_number(expectation, "min", NAN), unit);
    g_autofree char *median =
        format_beside_bounds(expectation, fl_json_number(expectation, "median", NAN), unit);
    g_autofree char *max =
        format_beside_bounds(expectation, fl_json_number(expectation, "max", NAN), unit);
    bool is_of_median = fl_json_get(expectation, "of");

    g_string_append_printf(text, is_of_median ? " has a median of %s" : " is %s",
                           is_of_median ? median : min);
    if (fl_streq(min, max))
        return;
    if (is_of_median)
        g_string_append_printf(text, " (trials range from %s to %s)", min, max);
    else
        g_string_append_printf(text, " to %s", max);
}

static void append_values(GString *text, const cJSON *expectation, const char *unit)
{
    g_auto(GStrv) texts = fl_json_to_strv(fl_json_get(expectation, "values"));
    int failed = (int)fl_json_number(expectation, "failed_trials", 0);
    int trials = (int)fl_json_number(expectation, "trials", 0);

    if (texts[0]) {
        g_autofree char *joined = g_strjoinv("\" or \"", texts);
        g_string_append_printf(text, " is \"%s\"", joined);
    } else {
        append_numbers(text, expectation, unit);
    }
    if (failed > 0 && failed < trials)
        g_string_append_printf(text, ", and misses in %d of %d trials", failed, trials);
}

static void append_bounds(GString *text, const cJSON *expectation, const char *unit)
{
    static const char *const phrases[][2] = {
        {"equals", ""},
        {"contains", "to contain "},
        {"at_least", "at least "},
        {"at_most", "at most "},
    };
    const char *joint = "; expected ";

    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++) {
        const cJSON *bound = fl_json_get(expectation, phrases[i][0]);
        if (!bound)
            continue;
        g_autofree char *figure = cJSON_IsNumber(bound) ? fl_format_value(bound->valuedouble, unit)
                                                        : cJSON_PrintUnformatted(bound);
        g_string_append_printf(text, "%s%s%s", joint, phrases[i][1], figure);
        joint = " and ";
    }
}

static char *describe_expectation(const cJSON *entry, const cJSON *expectation, bool is_judged)
{
    const char *metric = fl_json_string(expectation, "metric");
    const char *versus = fl_json_string(expectation, "versus");
    const char *unit = versus ? NULL : fl_result_metric_text(entry, metric, "unit");
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s in %s", metric, fl_json_string(expectation, "arm"));
    if (is_judged && versus)
        append_ratio(text, expectation);
    else if (is_judged)
        append_values(text, expectation, unit);
    else if (versus)
        g_string_append_printf(text, " as a ratio to %s's", versus);
    append_bounds(text, expectation, unit);
    return g_string_free(text, false);
}

char *fl_sentence_expectation(const cJSON *entry, const cJSON *expectation)
{
    return describe_expectation(entry, expectation, fl_json_get(expectation, "trials"));
}

char *fl_sentence_demand(const cJSON *entry, const cJSON *expectation)
{
    return describe_expectation(entry, expectation, false);
}

static char *describe_item(const cJSON *item)
{
    if (!item->child) {
        g_autofree char *word = fl_json_to_text(item);
        return fl_shell_line((const char *[]){word, NULL});
    }
    g_autofree char *inner = cJSON_IsObject(item) ? fl_sentence_differences(item, NULL)
                                                  : fl_sentence_setting(item, NULL);
    return g_strconcat("(", inner, ")", NULL);
}

char *fl_sentence_setting(const cJSON *value, const cJSON *reference)
{
    const cJSON *first = fl_json_first(value);
    const cJSON *shared = cJSON_IsArray(reference) ? fl_json_first(reference) : NULL;

    if (!cJSON_IsArray(value))
        return fl_json_to_text(value);

    /* For a list that only grew, as jvm_args do, just the new items. */
    for (; first && shared && cJSON_Compare(first, shared, true); shared = shared->next)
        first = first->next;
    bool has_grown = !shared && fl_json_first(reference);
    GString *text = g_string_new(has_grown ? "+" : NULL);
    for (const cJSON *item = has_grown ? first : value->child; item; item = item->next) {
        g_autofree char *described = describe_item(item);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", described);
    }
    return g_string_free(text, false);
}

static void append_differences(GString *text, const char *prefix, const cJSON *settings,
                               const cJSON *reference);

static void append_named(GString *text, const char *role, const cJSON *all, const cJSON *reference)
{
    FL_JSON_EACH_KEY (one, all) {
        g_autofree char *settings =
            fl_sentence_differences(one, fl_json_get(reference, one->string));
        if (settings[0])
            g_string_append_printf(text, "%s%s %s (%s)", text->len ? ", " : "", role, one->string,
                                   settings);
    }
    FL_JSON_EACH_KEY (one, reference)
        if (!fl_json_get(all, one->string))
            g_string_append_printf(text, "%sno %s %s", text->len ? ", " : "", role, one->string);
}

/* The keys of the outermost objects speak for themselves, without the name of what holds them. */
static void append_object(GString *text, const char *outer, const char *name, const cJSON *object,
                          const cJSON *reference)
{
    static const char *const unnamed[] = {"params", "container", "requires", "options", NULL};
    bool needs_name = outer[0] || !g_strv_contains(unnamed, name);
    g_autofree char *prefix = needs_name ? g_strconcat(outer, name, ".", NULL) : g_strdup("");

    /* What the host must have installed says nothing of the arm. */
    if (!outer[0] && fl_streq(name, "files"))
        return;
    if (!outer[0] && fl_streq(name, "neighbors"))
        append_named(text, "neighbor", object, reference);
    else if (!outer[0] && fl_streq(name, "dependencies"))
        append_named(text, "dependency", object, reference);
    else
        append_differences(text, prefix, object, reference);
}

static void append_differences(GString *text, const char *prefix, const cJSON *settings,
                               const cJSON *reference)
{
    FL_JSON_EACH_KEY (value, settings) {
        const cJSON *before = fl_json_get(reference, value->string);
        if (cJSON_IsObject(value)) {
            append_object(text, prefix, value->string, value, before);
        } else if (!cJSON_Compare(value, before, true)) {
            g_autofree char *whole = fl_sentence_setting(value, before);
            g_autofree char *shown = fl_clip(whole, SETTING_CHARACTERS_MAX);
            g_string_append_printf(text, "%s%s%s %s", text->len ? ", " : "", prefix, value->string,
                                   shown);
        }
    }
    FL_JSON_EACH_KEY (before, reference) {
        if (fl_json_get(settings, before->string))
            continue;
        if (cJSON_IsObject(before))
            append_object(text, prefix, before->string, NULL, before);
        else
            g_string_append_printf(text, "%sno %s%s", text->len ? ", " : "", prefix,
                                   before->string);
    }
}

char *fl_sentence_differences(const cJSON *settings, const cJSON *reference)
{
    GString *text = g_string_new(NULL);

    append_differences(text, "", settings, reference);
    return g_string_free(text, false);
}

char *fl_sentence_cell(const cJSON *entry, const cJSON *arm, const char *metric)
{
    const cJSON *value = fl_json_get(fl_json_get(arm, "summary"), metric);
    g_autofree char *text = value ? fl_sentence_value(entry, metric, value) : g_strdup("-");

    return fl_clip(text, CELL_CHARACTERS_MAX);
}

char *fl_sentence_point(const cJSON *point)
{
    GString *text = g_string_new(NULL);

    FL_JSON_EACH_KEY (setting, point) {
        g_autofree char *value = fl_json_to_text(setting);
        g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", setting->string, value);
    }
    return g_string_free(text, false);
}

char *fl_sentence_label(const char *name, const cJSON *point)
{
    g_autofree char *values = fl_sentence_point(point);

    return g_strconcat(name, values[0] ? " at " : "", values, NULL);
}

char *fl_sentence_entry(const cJSON *entry)
{
    return fl_sentence_label(fl_json_string(entry, "name"), fl_json_get(entry, "point"));
}

char *fl_sentence_host(const cJSON *result)
{
    const cJSON *host = fl_json_get(result, "host");
    GString *text = g_string_new(NULL);

    if (fl_json_get(host, "cgroup"))
        g_string_printf(text, "cgroup v%.0f, ", fl_json_number(host, "cgroup", 0));
    g_string_append_printf(text, "%.0f real CPUs", fl_json_number(host, "cpus", 0));
    return g_string_free(text, false);
}
