#include "core/judge/judge.h"

#include "lib/text.h"

#include <math.h>

static const double RELATIVE_SLACK = 1e-9;

enum {
    DISTINCT_TEXTS_MAX = 8
};

/* An absent bound is NaN, and nothing is beyond it. */
static bool is_below(double value, double bound)
{
    return value < bound - RELATIVE_SLACK * fabs(bound);
}

static bool is_above(double value, double bound)
{
    return value > bound + RELATIVE_SLACK * fabs(bound);
}

enum fl_verdict fl_judge_interval(double low, double high, double at_least, double at_most)
{
    if (is_below(high, at_least) || is_above(low, at_most))
        return FL_NOT_MET;
    if (isnan(low) || is_below(low, at_least) || is_above(high, at_most))
        return FL_INCONCLUSIVE;
    return FL_MET;
}

static void put_if_set(cJSON *object, const char *key, double number)
{
    if (!isnan(number))
        fl_json_put_number(object, key, number);
}

static cJSON *describe(const struct fl_expectation *expectation, const char *verdict)
{
    cJSON *json = cJSON_CreateObject();
    const char *const texts[][2] = {
        {"shows", fl_json_string(expectation->source, "shows")},
        {"metric", expectation->metric},
        {"arm", expectation->arm},
        {"versus", expectation->versus},
        {"of", expectation->is_of_median ? "median" : NULL},
        {"contains", expectation->contains},
        {"equals", expectation->equals_text},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i][1])
            fl_json_put_text(json, texts[i][0], texts[i][1]);
    if (!expectation->equals_text)
        put_if_set(json, "equals", expectation->equals_number);
    put_if_set(json, "at_least", expectation->at_least);
    put_if_set(json, "at_most", expectation->at_most);
    fl_json_put_text(json, "verdict", verdict);
    return json;
}

cJSON *fl_judge_list(const fl_plan *plan, enum fl_verdict verdict)
{
    const GArray *expectations = plan->scenario->expectations;
    cJSON *list = cJSON_CreateArray();

    for (guint i = 0; i < expectations->len; i++) {
        const struct fl_expectation *expectation =
            &g_array_index(expectations, struct fl_expectation, i);
        bool can_judge = plan->obstacle || fl_plan_can_judge(plan, expectation);
        cJSON_AddItemToArray(
            list, describe(expectation, can_judge ? fl_verdict_name(verdict) : FL_NOT_RUN));
    }
    return list;
}

/* The cJSON values that the arm's sound trials reported for a metric. */
static GPtrArray *values_of(const cJSON *entry, const char *arm, const char *metric)
{
    GPtrArray *values = g_ptr_array_new();

    FL_JSON_EACH (trial, fl_json_get(fl_json_get(fl_json_get(entry, "arms"), arm), "trials")) {
        cJSON *value = fl_json_get(fl_json_get(trial, "metrics"), metric);
        if (value && fl_streq(fl_json_string(trial, "status"), "ok"))
            g_ptr_array_add(values, value);
    }
    return values;
}

/* The caller frees `values`. The count is 0 if any is text. */
static struct fl_sample numbers_of(const GPtrArray *values)
{
    struct fl_sample sample = {g_new(double, values->len), values->len};

    for (guint i = 0; i < values->len; i++) {
        sample.values[i] = ((const cJSON *)values->pdata[i])->valuedouble;
        if (!cJSON_IsNumber(values->pdata[i]))
            sample.count = 0;
    }
    return sample;
}

static cJSON *distinct_texts(const GPtrArray *values)
{
    cJSON *distinct = cJSON_CreateArray();

    for (guint i = 0; i < values->len && cJSON_GetArraySize(distinct) < DISTINCT_TEXTS_MAX; i++) {
        g_autofree char *text = fl_json_to_text(values->pdata[i]);
        if (!fl_json_has_string(distinct, text))
            cJSON_AddItemToArray(distinct, cJSON_CreateString(text));
    }
    return distinct;
}

static enum fl_verdict judge_ratio(const struct fl_expectation *expectation, const cJSON *entry,
                                   double level, cJSON *json)
{
    g_autoptr(GPtrArray) top_values = values_of(entry, expectation->arm, expectation->metric);
    g_autoptr(GPtrArray) bottom_values = values_of(entry, expectation->versus, expectation->metric);
    struct fl_sample top = numbers_of(top_values);
    struct fl_sample bottom = numbers_of(bottom_values);
    struct fl_ratio ratio = fl_stats_ratio(top, bottom, level);

    g_free(top.values);
    g_free(bottom.values);
    fl_result_put_ratio(json, "ratio", ratio.estimate);
    if (!isnan(ratio.low)) {
        fl_result_put_ratio(json, "low", ratio.low);
        fl_result_put_ratio(json, "high", ratio.high);
        fl_json_put_number(json, "level", level);
    }
    return fl_judge_interval(ratio.low, ratio.high, expectation->at_least, expectation->at_most);
}

static bool number_holds(const struct fl_expectation *expectation, double value)
{
    if (expectation->equals_text && isnan(expectation->equals_number))
        return false;
    return fl_judge_interval(value, value, fmax(expectation->at_least, expectation->equals_number),
                             fmin(expectation->at_most, expectation->equals_number)) == FL_MET;
}

static bool value_holds(const struct fl_expectation *expectation, const cJSON *value)
{
    if (expectation->contains) {
        g_autofree char *text = fl_json_to_text(value);
        return strstr(text, expectation->contains) != NULL;
    }
    return cJSON_IsString(value) ? fl_streq(value->valuestring, expectation->equals_text)
                                 : number_holds(expectation, value->valuedouble);
}

static enum fl_verdict judge_values(const struct fl_expectation *expectation, const cJSON *entry,
                                    cJSON *json)
{
    g_autoptr(GPtrArray) values = values_of(entry, expectation->arm, expectation->metric);
    struct fl_sample numbers = numbers_of(values);
    double median = numbers.count ? fl_stats_median(numbers) : NAN;
    int failed = 0;

    if (numbers.count) {
        fl_json_put_number(json, "min", numbers.values[0]);
        fl_json_put_number(json, "median", median);
        fl_json_put_number(json, "max", numbers.values[numbers.count - 1]);
    } else {
        fl_json_put(json, "values", distinct_texts(values));
    }
    g_free(numbers.values);
    if (expectation->is_of_median)
        return number_holds(expectation, median) ? FL_MET : FL_NOT_MET;
    for (guint i = 0; i < values->len; i++)
        failed += !value_holds(expectation, values->pdata[i]);
    fl_json_put_number(json, "failed_trials", failed);
    return failed ? FL_NOT_MET : FL_MET;
}

enum fl_verdict fl_judge_entry(const fl_plan *plan, cJSON *entry, int rounds)
{
    const struct fl_expectation *expectation = (void *)plan->scenario->expectations->data;
    double level = fl_stats_level(rounds, plan->scenario->trials);
    enum fl_verdict overall = FL_MET;

    FL_JSON_EACH (json, fl_json_put(entry, "expectations", fl_judge_list(plan, FL_INCONCLUSIVE))) {
        if (fl_plan_can_judge(plan, expectation)) {
            enum fl_verdict verdict = expectation->versus
                                          ? judge_ratio(expectation, entry, level, json)
                                          : judge_values(expectation, entry, json);
            fl_json_put_number(json, "trials", rounds);
            fl_json_put_text(json, "verdict", fl_verdict_name(verdict));
            overall = fl_verdict_worse(overall, verdict);
        }
        expectation++;
    }
    return overall;
}

static cJSON *typical_value(const GPtrArray *values)
{
    struct fl_sample numbers = numbers_of(values);
    double median = numbers.count ? fl_stats_median(numbers) : NAN;

    g_free(numbers.values);
    if (!isnan(median))
        return cJSON_CreateNumber(median);
    g_autoptr(cJSON) distinct = distinct_texts(values);
    g_auto(GStrv) texts = fl_json_to_strv(distinct);
    g_autofree char *joined = g_strjoinv(" / ", texts);
    return cJSON_CreateString(joined);
}

void fl_judge_summarize(cJSON *entry)
{
    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        cJSON *summary = fl_json_put(arm, "summary", cJSON_CreateObject());
        FL_JSON_EACH (metric, fl_json_get(entry, "metrics")) {
            g_autoptr(GPtrArray) values = values_of(entry, arm->string, metric->string);
            if (values->len)
                cJSON_AddItemToObject(summary, metric->string, typical_value(values));
        }
    }
}
