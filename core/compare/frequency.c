#include "core/compare/frequency.h"

#include "core/compare/metrics.h"
#include "core/judge/stats.h"
#include "core/scenario/fields.h"

static const double LEVEL = 0.01;

/* Up to this chance, a rise earns more rounds. Five trials a side can seldom settle one. */
static const double DOUBT_LEVEL = 0.25;

/* A ratio or a median has no bad trials of its own. */
static struct fl_share bad_trials(const cJSON *expectation)
{
    int trials = (int)MIN(fl_json_number(expectation, "trials", 0), FL_TRIALS_MAX);
    int bad = fl_result_shows(expectation, "symptom")
                  ? fl_result_trials_showing(expectation)
                  : (int)fl_json_number(expectation, "failed_trials", 0);

    return (struct fl_share){CLAMP(bad, 0, trials), trials};
}

/* Each that was sporadic already is another chance of a false alarm, as a metric that varies is. */
static double shared_level(const struct fl_pair *pair)
{
    int sporadic = 0;

    FL_JSON_EACH (expectation, fl_json_get(pair->old, "expectations")) {
        struct fl_share bad = bad_trials(expectation);
        sporadic += bad.hits > 0 && bad.hits < bad.trials;
    }
    return fl_compare_level(pair->gate, sporadic);
}

static void report_rise(const struct fl_judged *judged, bool is_new, cJSON *changes)
{
    if (!fl_result_shows(judged->new, "symptom"))
        fl_judged_report(judged, FL_EXPECTATION_FAILED, "An expectation now fails in more trials",
                         changes);
    else if (is_new)
        fl_judged_report(judged, FL_INCIDENT_EXPOSED, "New, in some trials", changes);
    else
        fl_judged_report(judged, FL_INCIDENT_WORSENED, "Worse, as it shows in more trials",
                         changes);
}

static cJSON *report_doubt(const struct fl_judged *judged, bool is_new, cJSON *changes)
{
    if (!fl_result_shows(judged->new, "symptom"))
        return fl_judged_report(judged, FL_EXPECTATION_UNDECIDED,
                                "It is too early to say whether an expectation fails more often",
                                changes);
    return fl_judged_report(
        judged, FL_INCIDENT_UNDECIDED,
        is_new ? FL_MAYBE_NEW : "It is too early to say whether this shows more often", changes);
}

bool fl_compare_frequency(const struct fl_judged *judged, cJSON *changes)
{
    struct fl_share before = bad_trials(judged->old);
    struct fl_share after = bad_trials(judged->new);
    double chance = fl_stats_chance_of_rise(before, after);
    bool is_new = before.hits == 0 && after.hits > 0;

    if (chance <= (is_new ? LEVEL : shared_level(judged->pair)))
        report_rise(judged, is_new, changes);
    else if (is_new || chance <= LEVEL)
        report_doubt(judged, is_new, changes);
    else if (chance <= DOUBT_LEVEL)
        fl_change_set_effect(report_doubt(judged, is_new, changes), FL_MET);
    else
        return false;
    return true;
}
