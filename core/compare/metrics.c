#include "core/compare/metrics.h"

#include "core/compare/decisions.h"
#include "core/compare/shift.h"
#include "core/judge/sample.h"
#include "lib/text.h"

static const double FALSE_ALARM_RATE = 0.01;

/* One metric of one arm, which is not the same in all trials. */
struct candidate {
    const cJSON *arm;
    const cJSON *metric;
    fl_owned_sample before;
    fl_owned_sample after;
    bool is_advisory;
};

double fl_compare_level(const struct fl_gate *gate, int comparisons)
{
    return FALSE_ALARM_RATE / FL_COMPARE_LOOKS / gate->scenario_count / MAX(comparisons, 1);
}

static bool is_named(const struct fl_gate *gate, const cJSON *metric)
{
    return gate->metrics && g_strv_contains(gate->metrics, metric->string);
}

/* A neighbor's figures are of the fault, and memory_of_limit repeats memory_anon_peak. */
bool fl_compare_weighs(const struct fl_gate *gate, const cJSON *metric)
{
    const char *from = fl_json_string(metric, "from");

    if (fl_is_decision(metric->string) || fl_streq(fl_json_string(metric, "unit"), "text"))
        return false;
    return is_named(gate, metric) ||
           (!fl_streq(from, "neighbor") && !fl_streq(metric->string, "memory_of_limit") &&
            (fl_json_string(metric, "better") || fl_streq(from, "scenario") ||
             fl_streq(from, "workload")));
}

static bool varies(const struct candidate *candidate)
{
    const struct fl_sample sides[] = {candidate->before, candidate->after};

    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            if (sides[side].values[i] != sides[0].values[0])
                return true;
    return false;
}

static bool has_negative(struct fl_sample sample)
{
    for (size_t i = 0; i < sample.count; i++)
        if (sample.values[i] < 0)
            return true;
    return false;
}

static const char *obstacle_of(const struct candidate *candidate)
{
    if (!candidate->after.count)
        return "the new side has no numbers for it";
    if (!candidate->before.count)
        return "the old side has no numbers for it";
    if (varies(candidate) && (has_negative(candidate->before) || has_negative(candidate->after)))
        return "negative values have no ratio";
    return NULL;
}

static void clear_candidate(void *data)
{
    fl_sample_clear(&((struct candidate *)data)->before);
    fl_sample_clear(&((struct candidate *)data)->after);
}

static void consider(const struct fl_pair *pair, const cJSON *arm, const cJSON *metric,
                     GArray *candidates, cJSON *changes)
{
    const cJSON *old_arm = fl_pair_old_arm(pair, arm);
    struct candidate candidate = {arm, metric, fl_sample_numbers(old_arm, metric->string),
                                  fl_sample_numbers(arm, metric->string),
                                  pair->gate->metrics && !is_named(pair->gate, metric)};
    const char *obstacle = obstacle_of(&candidate);

    /* A program that now runs to its end does more than one that was killed. */
    candidate.is_advisory |= fl_arm_ends_abnormally(old_arm) && !fl_arm_ends_abnormally(arm);
    if (!obstacle && varies(&candidate)) {
        g_array_append_val(candidates, candidate);
        return;
    }
    if (obstacle && (candidate.before.count || candidate.after.count))
        fl_change_say(
            fl_change_add(changes,
                          is_named(pair->gate, metric) ? FL_METRIC_MISSING : FL_NOT_COMPARED,
                          pair->new, arm->string, metric->string),
            "%s cannot be compared: %s.", metric->string, obstacle);
    clear_candidate(&candidate);
}

/* A metric with no better direction can raise a false alarm both ways. */
static int count_comparisons(const GArray *candidates, bool with_advisory)
{
    int count = 0;

    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        if (with_advisory || !candidate->is_advisory)
            count += fl_json_string(candidate->metric, "better") ? 1 : 2;
    }
    return count;
}

static bool has_gating_candidate(const GArray *candidates, const cJSON *arm)
{
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        if (candidate->arm == arm && !candidate->is_advisory)
            return true;
    }
    return false;
}

static bool check_rounds(const struct fl_pair *pair, const cJSON *arm, double level, cJSON *changes)
{
    int before = fl_result_count_sound(fl_pair_old_arm(pair, arm));
    int after = fl_result_count_sound(arm);

    if (fl_stats_critical_u(before, after, level) >= 0)
        return true;
    int needed = fl_stats_fewest_for(level);
    cJSON *change = fl_change_add(changes, FL_TOO_FEW_ROUNDS, pair->new, arm->string, NULL);
    fl_json_put_number(change, "rounds_needed", needed);
    fl_change_say(change,
                  "With so many metrics, no verdict on them is possible before round %d, and only "
                  "%d ran. Give --trials %d or more, or name fewer metrics with --gate.",
                  needed, MIN(before, after), needed);
    return false;
}

static void weigh_arm(const struct fl_pair *pair, const cJSON *arm, const GArray *candidates,
                      cJSON *changes)
{
    double gating_level = fl_compare_level(pair->gate, count_comparisons(candidates, false));
    double advisory_level = fl_compare_level(pair->gate, count_comparisons(candidates, true));

    if (has_gating_candidate(candidates, arm) && !check_rounds(pair, arm, gating_level, changes))
        return;
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        if (candidate->arm != arm)
            continue;
        cJSON *change = fl_shift_report(
            &(struct fl_shift){pair->new, arm->string, candidate->metric, candidate->before,
                               candidate->after,
                               candidate->is_advisory ? advisory_level : gating_level},
            changes);
        if (change && candidate->is_advisory) {
            fl_json_put_flag(change, "advisory", true);
            fl_change_set_effect(change, FL_MET);
        } else if (change && pair->gate->metrics && fl_change_kind(change) == FL_METRIC_UNDECIDED) {
            fl_change_set_effect(change, FL_INCONCLUSIVE);
        }
    }
}

void fl_compare_metrics(const struct fl_pair *pair, cJSON *changes)
{
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
    g_autoptr(cJSON) metrics = cJSON_CreateObject();

    g_array_set_clear_func(candidates, clear_candidate);
    FL_JSON_EACH_KEY (metric, fl_json_get(pair->old, "metrics"))
        fl_json_put_copy(metrics, metric->string, metric);
    FL_JSON_EACH_KEY (metric, fl_json_get(pair->new, "metrics"))
        fl_json_put_copy(metrics, metric->string, metric);
    FL_JSON_EACH (arm, fl_json_get(pair->new, "arms"))
        FL_JSON_EACH (metric, fl_pair_works(pair, arm) ? metrics : NULL)
            if (fl_compare_weighs(pair->gate, metric))
                consider(pair, arm, metric, candidates, changes);
    FL_JSON_EACH (arm, fl_json_get(pair->new, "arms"))
        weigh_arm(pair, arm, candidates, changes);
}
