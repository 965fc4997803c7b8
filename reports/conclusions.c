#include "reports/conclusions.h"

#include "lib/result.h"
#include "lib/text.h"

enum outcome {
    OUTCOME_NONE,
    OUTCOME_UNCHECKED,
    OUTCOME_MET,
    OUTCOME_PARTLY_MET,
    OUTCOME_UNDECIDED,
    OUTCOME_NOT_MET,
};

/* Of the expectations on one arm, or for NULL on all. */
static enum outcome outcome_of(const cJSON *entry, const char *shows, const char *arm)
{
    enum outcome worst = OUTCOME_NONE;
    bool has_unchecked = false;

    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        const char *verdict = fl_json_string(expectation, "verdict");
        enum outcome outcome = OUTCOME_UNCHECKED;
        if (fl_streq(verdict, fl_verdict_name(FL_MET)))
            outcome = OUTCOME_MET;
        else if (fl_streq(verdict, fl_verdict_name(FL_INCONCLUSIVE)))
            outcome = OUTCOME_UNDECIDED;
        else if (fl_streq(verdict, fl_verdict_name(FL_NOT_MET)))
            outcome = OUTCOME_NOT_MET;
        if (!fl_result_shows(expectation, shows) ||
            (arm && !fl_streq(fl_json_string(expectation, "arm"), arm)))
            continue;
        worst = MAX(worst, outcome);
        has_unchecked |= outcome == OUTCOME_UNCHECKED;
    }
    return worst == OUTCOME_MET && has_unchecked ? OUTCOME_PARTLY_MET : worst;
}

static bool holds(enum outcome outcome)
{
    return outcome == OUTCOME_MET || outcome == OUTCOME_PARTLY_MET;
}

static bool shows_some_symptom(const cJSON *entry)
{
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        if (fl_result_shows(expectation, "symptom") &&
            (fl_result_has_verdict(expectation, FL_MET) ||
             fl_result_trials_showing(expectation) > 0))
            return true;
    return false;
}

/* For where the worst of the expectations would tell half of the truth; else NULL. */
static const char *qualify_cure(const cJSON *entry, enum outcome cure)
{
    enum outcome symptom = outcome_of(entry, "symptom", NULL);

    if (symptom == OUTCOME_NOT_MET && shows_some_symptom(entry) &&
        (holds(cure) || cure == OUTCOME_NOT_MET))
        return holds(cure) ? "The cure's bounds hold, against a symptom that appeared only in part."
                           : "The cure's bounds do not all hold.";
    if (holds(cure) && !holds(symptom) && symptom != OUTCOME_NONE)
        return "The cure's bounds hold, but without the symptom that proves nothing.";
    if (cure == OUTCOME_NOT_MET && symptom == OUTCOME_NOT_MET)
        return "The cure's bounds do not hold, but without the symptom that proves nothing.";
    FL_JSON_EACH_KEY (arm, cure == OUTCOME_NOT_MET && symptom != OUTCOME_UNDECIDED
                               ? fl_json_get(entry, "arms")
                               : NULL)
        if (outcome_of(entry, "cure", arm->string) == OUTCOME_MET)
            return "The cure worked in some arms, and not in others.";
    return NULL;
}

const char *fl_conclusion_on(const cJSON *entry, const char *shows)
{
    static const struct {
        const char *shows;
        const char *sentences[OUTCOME_NOT_MET + 1];
    } conclusions[] = {
        {"symptom",
         {NULL, "The symptom was not checked.", "The symptom appeared.",
          "The symptom appeared, in the arms that ran.",
          "It is too early to say whether the symptom appeared.", "The symptom did not appear."}},
        {"cause",
         {NULL, "The cause was not checked.", "The cause was confirmed.",
          "The cause was confirmed, in the arms that ran.", "It is too early to confirm the cause.",
          "The cause was not confirmed."}},
        {"cure",
         {NULL, "The cure was not checked.", "The cure worked.",
          "The cure worked, in the arms that ran.",
          "It is too early to say whether the cure worked.", "The cure did not work."}},
        {NULL,
         {NULL, "These expectations were not checked.", "These expectations hold.",
          "These expectations hold, in the arms that ran.",
          "It is too early to say whether these expectations hold.",
          "Not all of these expectations hold."}},
    };
    enum outcome outcome = outcome_of(entry, shows, NULL);
    const char *qualified = fl_streq(shows, "cure") ? qualify_cure(entry, outcome) : NULL;
    size_t row = 0;

    if (qualified)
        return qualified;
    if (fl_streq(shows, "symptom") && outcome == OUTCOME_NOT_MET && shows_some_symptom(entry))
        return "The symptom appeared only in part.";
    while (conclusions[row].shows && !fl_streq(conclusions[row].shows, shows))
        row++;
    return conclusions[row].sentences[outcome];
}
