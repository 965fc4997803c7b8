#include "core/compare/expectations.h"

#include "core/compare/frequency.h"
#include "core/compare/incidents.h"
#include "core/judge/judge.h"
#include "lib/text.h"
#include "reports/sentences.h"

#include <math.h>

static bool is_judged(enum fl_verdict verdict)
{
    return verdict == FL_MET || verdict == FL_NOT_MET || verdict == FL_INCONCLUSIVE;
}

static bool is_same(const struct fl_pair *pair, const cJSON *old, const cJSON *new)
{
    static const char *const keys[] = {"shows",    "metric",   "versus",  "of", "equals",
                                       "contains", "at_least", "at_most", "arm"};

    for (size_t i = 0; i < G_N_ELEMENTS(keys) - fl_pair_is_of_arms(pair); i++) {
        const cJSON *left = fl_json_get(old, keys[i]);
        const cJSON *right = fl_json_get(new, keys[i]);
        if ((left || right) && !cJSON_Compare(left, right, true))
            return false;
    }
    return true;
}

static bool is_between_sides(const struct fl_pair *pair, const cJSON *expectation)
{
    return fl_pair_is_of_arms(pair) && fl_json_get(expectation, "versus");
}

/* A ratio of one side to the other has one verdict. Without the change, it would have been 1. */
static void split_verdict(struct fl_judged *judged)
{
    enum fl_verdict unchanged =
        fl_judge_interval(1, 1, fl_json_number(judged->new, "at_least", NAN),
                          fl_json_number(judged->new, "at_most", NAN));
    bool is_symptom_of_old =
        fl_result_shows(judged->new, "symptom") &&
        fl_result_arm(judged->pair->new, fl_json_string(judged->new, "versus"));

    *(is_symptom_of_old ? &judged->after : &judged->before) = unchanged;
}

/* A run ends at its first broken arm, and then judges not even the expectations on the others. */
static bool was_left_unjudged(const cJSON *entry, const cJSON *expectation)
{
    const char *versus = fl_json_string(expectation, "versus");

    return fl_result_has_verdict(expectation, FL_VERDICT_ERROR) &&
           fl_result_arm_works(fl_result_arm(entry, fl_json_string(expectation, "arm"))) &&
           (!versus || fl_result_arm_works(fl_result_arm(entry, versus)));
}

static enum fl_verdict verdict_in(const cJSON *entry, const cJSON *expectation)
{
    return was_left_unjudged(entry, expectation) ? FL_INCONCLUSIVE : fl_result_verdict(expectation);
}

static struct fl_judged match(const struct fl_pair *pair, const cJSON *new)
{
    struct fl_judged judged = {.pair = pair, .new = new, .after = verdict_in(pair->new, new)};

    FL_JSON_EACH (old, fl_json_get(pair->old, "expectations"))
        if (!judged.old && is_same(pair, old, new))
            judged.old = old;
    judged.before = verdict_in(pair->old, judged.old);
    if (is_between_sides(pair, new) && is_judged(judged.after))
        split_verdict(&judged);
    return judged;
}

cJSON *fl_judged_report(const struct fl_judged *judged, enum fl_change_kind kind,
                        const char *finding, cJSON *changes)
{
    const struct fl_pair *pair = judged->pair;
    g_autofree char *before = fl_sentence_expectation(pair->old, judged->old);
    g_autofree char *after = fl_sentence_expectation(pair->new, judged->new);
    const char *title = cJSON_GetStringValue(fl_json_follow(pair->new, "scenario.title"));
    cJSON *change = fl_change_add(changes, kind, pair->new, fl_json_string(judged->new, "arm"),
                                  fl_json_string(judged->new, "metric"));

    if (fl_json_get(judged->new, "versus"))
        fl_json_put_copy(change, "versus", fl_json_get(judged->new, "versus"));
    fl_change_say(change, "%s%s%s.", finding,
                  title && fl_result_shows(judged->new, "symptom") ? ": " : "",
                  title && fl_result_shows(judged->new, "symptom") ? title : "");
    if (!is_between_sides(pair, judged->new))
        fl_json_put_text(change, "old", before);
    fl_json_put_text(change, "new", after);
    return change;
}

static bool lacks_its_symptom(const cJSON *entry)
{
    bool has_symptoms = false;

    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        if (fl_result_shows(expectation, "symptom") && fl_result_has_verdict(expectation, FL_MET))
            return false;
        has_symptoms |= fl_result_shows(expectation, "symptom");
    }
    return has_symptoms;
}

static bool is_symptom_arm(const cJSON *entry, const char *arm)
{
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        if (fl_result_shows(expectation, "symptom") &&
            fl_streq(fl_json_string(expectation, "arm"), arm))
            return true;
    return false;
}

/* Without the symptom there is no cause to confirm, and no fault for a cure to improve on. */
static bool is_moot(const cJSON *entry, const cJSON *expectation)
{
    return lacks_its_symptom(entry) &&
           (fl_result_shows(expectation, "cause") ||
            (fl_result_shows(expectation, "cure") &&
             is_symptom_arm(entry, fl_json_string(expectation, "versus"))));
}

static void compare_plain(const struct fl_judged *judged, cJSON *changes)
{
    if (judged->after == FL_MET || is_moot(judged->pair->new, judged->new))
        return;
    if (judged->before == FL_MET && judged->after == FL_NOT_MET)
        fl_judged_report(judged, FL_EXPECTATION_FAILED, "An expectation that was met now fails",
                         changes);
    else if (judged->before != FL_NOT_MET)
        fl_judged_report(judged, FL_EXPECTATION_UNDECIDED,
                         "It is too early to say whether an expectation has begun to fail",
                         changes);
    else if (judged->after == FL_NOT_MET && !fl_compare_frequency(judged, changes))
        fl_judged_report(judged, FL_EXPECTATION_FAILS_ON_BOTH, "An expectation fails on both sides",
                         changes);
}

void fl_compare_expectations(const struct fl_pair *pair, cJSON *changes)
{
    FL_JSON_EACH (expectation, fl_json_get(pair->new, "expectations")) {
        struct fl_judged judged = match(pair, expectation);
        if (!judged.old && !fl_pair_is_of_arms(pair))
            fl_change_say(fl_change_add(changes, FL_NOT_COMPARED, pair->new,
                                        fl_json_string(expectation, "arm"),
                                        fl_json_string(expectation, "metric")),
                          "The old side lacks an expectation on %s that the new side has.",
                          fl_json_string(expectation, "metric"));
        if (!is_judged(judged.before) || !is_judged(judged.after))
            continue;
        if (fl_result_shows(expectation, "symptom"))
            fl_compare_incident(&judged, changes);
        else
            compare_plain(&judged, changes);
    }
}
