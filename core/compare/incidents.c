#include "core/compare/incidents.h"

#include "core/compare/frequency.h"
#include "core/judge/sample.h"
#include "lib/text.h"

#include <math.h>

static const double LEVEL = 0.01;

static const cJSON *new_arm(const struct fl_judged *symptom, const char *role)
{
    return fl_result_arm(symptom->pair->new, fl_json_string(symptom->new, role));
}

/* 1 if the metric surely rose in the arm from the old side to the new, -1 if it fell, else 0. */
static int movement(const struct fl_judged *symptom, const cJSON *arm)
{
    const char *metric = fl_json_string(symptom->new, "metric");
    g_auto(fl_owned_sample) before = fl_sample_numbers(fl_pair_old_arm(symptom->pair, arm), metric);
    g_auto(fl_owned_sample) after = fl_sample_numbers(arm, metric);
    struct fl_ratio ratio = fl_stats_ratio(after, before, LEVEL);

    return (ratio.low > 1) - (ratio.high < 1);
}

/* Whether the arm would still show the symptom beside the baseline as that used to be. */
static bool shows_beside_old_baseline(const struct fl_judged *symptom)
{
    const char *metric = fl_json_string(symptom->new, "metric");
    double ratio =
        fl_sample_median(new_arm(symptom, "arm"), metric) /
        fl_sample_median(fl_pair_old_arm(symptom->pair, new_arm(symptom, "versus")), metric);

    return !isnan(ratio) && !(ratio < fl_json_number(symptom->new, "at_least", NAN)) &&
           !(ratio > fl_json_number(symptom->new, "at_most", NAN));
}

/* A ratio also shrinks when the baseline gets as bad as the fault. */
static void explain_lost_ratio(const struct fl_judged *symptom, cJSON *changes)
{
    int bad_way = fl_result_ratio(symptom->old, "ratio") > 1 ? 1 : -1;

    if (movement(symptom, new_arm(symptom, "arm")) == -bad_way &&
        !shows_beside_old_baseline(symptom))
        fl_judged_report(symptom, FL_INCIDENT_CURED, "Cured", changes);
    else if (movement(symptom, new_arm(symptom, "versus")) == bad_way)
        fl_judged_report(symptom, FL_INCIDENT_WORSENED,
                         "A regression, as the baseline has got as bad as the fault", changes);
    else
        fl_judged_report(symptom, FL_INCIDENT_UNDECIDED,
                         "The symptom is gone, but its arm has not surely improved", changes);
}

/* A value can leave the symptom's bounds on the wrong side. */
static void explain_lost_value(const struct fl_judged *symptom, cJSON *changes)
{
    const char *better =
        fl_result_metric_text(symptom->pair->new, fl_json_string(symptom->new, "metric"), "better");
    double rise =
        fl_json_number(symptom->new, "median", NAN) - fl_json_number(symptom->old, "median", NAN);

    if (better && (fl_streq(better, "lower") ? rise > 0 : rise < 0))
        fl_judged_report(symptom, FL_INCIDENT_WORSENED, "Worse than the symptom was", changes);
    else if (fl_arm_ends_abnormally(new_arm(symptom, "arm")))
        fl_judged_report(symptom, FL_INCIDENT_UNDECIDED,
                         "The symptom is gone, but its arm still fails", changes);
    else
        fl_judged_report(symptom, FL_INCIDENT_CURED, "Cured", changes);
}

static void compare_vanished(const struct fl_judged *symptom, cJSON *changes)
{
    if (!fl_json_get(symptom->new, "versus"))
        explain_lost_value(symptom, changes);
    else if (fl_pair_is_of_arms(symptom->pair))
        fl_judged_report(symptom, FL_INCIDENT_CURED, "Cured", changes);
    else
        explain_lost_ratio(symptom, changes);
}

/* A hang in some trials is an incident too, though it does not meet the expectation. */
void fl_compare_incident(const struct fl_judged *symptom, cJSON *changes)
{
    bool showed = symptom->before == FL_MET || fl_result_trials_showing(symptom->old) > 0;
    bool shows_in_some = symptom->after == FL_NOT_MET && fl_result_trials_showing(symptom->new) > 0;

    if (symptom->before == FL_MET && symptom->after == FL_NOT_MET && !shows_in_some)
        compare_vanished(symptom, changes);
    else if (showed || shows_in_some)
        fl_compare_frequency(symptom, changes);
    else if (symptom->before == FL_NOT_MET && symptom->after == FL_MET)
        fl_judged_report(symptom, FL_INCIDENT_EXPOSED, "New", changes);
    else if (symptom->after != FL_NOT_MET)
        fl_judged_report(symptom, FL_INCIDENT_UNDECIDED, FL_MAYBE_NEW, changes);
}
