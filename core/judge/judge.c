#include "core/judge/judge.h"

#include "core/judge/sample.h"
#include "lib/text.h"

#include <math.h>

static const double RELATIVE_SLACK = 1e-9;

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

/* Where one arm has had more rounds than the other, only those that they shared count. */
static enum fl_verdict judge_ratio(const struct fl_expectation *expectation, const cJSON *arm,
                                   const cJSON *versus, int first_look, cJSON *json)
{
    g_auto(fl_owned_sample) top = fl_sample_numbers(arm, expectation->metric);
    g_auto(fl_owned_sample) bottom = fl_sample_numbers(versus, expectation->metric);

    top.count = bottom.count = MIN(top.count, bottom.count);
    double level = fl_stats_level((int)top.count, first_look);
    struct fl_ratio ratio = fl_stats_ratio(top, bottom, level);

    fl_json_put_number(json, "trials", (double)top.count);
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

static enum fl_verdict judge_values(const struct fl_expectation *expectation, const cJSON *arm,
                                    cJSON *json)
{
    g_autoptr(GPtrArray) values = fl_sample_values(arm, expectation->metric);
    g_auto(fl_owned_sample) numbers = fl_sample_numbers(arm, expectation->metric);
    double median = numbers.count ? fl_stats_median(numbers) : NAN;
    int failed = 0;

    if (numbers.count) {
        fl_json_put_number(json, "min", numbers.values[0]);
        fl_json_put_number(json, "median", median);
        fl_json_put_number(json, "max", numbers.values[numbers.count - 1]);
    } else {
        fl_json_put(json, "values", fl_sample_texts(arm, expectation->metric));
    }
    fl_json_put_number(json, "trials", values->len);
    if (expectation->is_of_median)
        return number_holds(expectation, median) ? FL_MET : FL_NOT_MET;
    for (guint i = 0; i < values->len; i++)
        failed += !value_holds(expectation, values->pdata[i]);
    fl_json_put_number(json, "failed_trials", failed);
    return failed ? FL_NOT_MET : FL_MET;
}

static const cJSON *find_arm(const cJSON *entry, const cJSON *peer, const char *name)
{
    return fl_result_arm(entry, name) ? fl_result_arm(entry, name) : fl_result_arm(peer, name);
}

static enum fl_verdict judge(const struct fl_expectation *expectation, const cJSON *entry,
                             const cJSON *peer, int first_look, cJSON *json)
{
    const cJSON *arm = find_arm(entry, peer, expectation->arm);
    const cJSON *versus = expectation->versus ? find_arm(entry, peer, expectation->versus) : NULL;

    if (!fl_result_arm_works(arm) || (expectation->versus && !fl_result_arm_works(versus)))
        return FL_VERDICT_ERROR;
    return versus ? judge_ratio(expectation, arm, versus, first_look, json)
                  : judge_values(expectation, arm, json);
}

enum fl_verdict fl_judge_entry(const fl_plan *plan, cJSON *entry, const cJSON *peer)
{
    const struct fl_expectation *expectation = (void *)plan->scenario->expectations->data;
    enum fl_verdict overall = FL_MET;

    FL_JSON_EACH (json, fl_json_put(entry, "expectations", fl_judge_list(plan, FL_INCONCLUSIVE))) {
        if (fl_plan_can_judge(plan, expectation)) {
            enum fl_verdict verdict = judge(expectation, entry, peer, plan->scenario->trials, json);
            fl_json_put_text(json, "verdict", fl_verdict_name(verdict));
            overall = fl_verdict_worse(overall, verdict);
        }
        expectation++;
    }
    return overall;
}

void fl_judge_summarize(cJSON *entry)
{
    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        cJSON *summary = fl_json_put(arm, "summary", cJSON_CreateObject());
        FL_JSON_EACH (metric, fl_json_get(entry, "metrics")) {
            cJSON *value = fl_sample_typical(arm, metric->string);
            if (value)
                cJSON_AddItemToObject(summary, metric->string, value);
        }
    }
}

void fl_judge_summarize_stored(cJSON *entry)
{
    const cJSON *arm = fl_json_first(fl_json_get(entry, "arms"));

    if (!fl_json_get(arm, "summary"))
        fl_judge_summarize(entry);
}
