#include "core/schedule/outcome.h"

#include "core/compare/changes.h"
#include "core/judge/soundness.h"
#include "lib/text.h"

bool fl_outcome_parse_status(const char *text, int *ret_status, GError **error)
{
    guint64 code;

    if (!text || !text[0])
        *ret_status = FL_STATUS_UNKNOWN;
    else if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT8, &code, NULL))
        *ret_status = (int)code;
    else if (fl_matches("^[A-Z][A-Z0-9+-]*$", text))
        *ret_status = FL_STATUS_SIGNAL;
    else
        return fl_fail(error,
                       "--exit-status %s will not do; give an exit code, a signal's name such as "
                       "KILL, or an empty word",
                       text);
    return true;
}

static bool explains(const cJSON *result, int status)
{
    return status == FL_STATUS_UNKNOWN ||
           (status == FL_EXIT_UNCLEAN && fl_json_first(fl_json_get(result, "leftovers"))) ||
           (status >= FL_MET && status <= FL_ABORTED &&
            fl_result_has_verdict(result, (enum fl_verdict)status));
}

bool fl_outcome_admits(const cJSON *result, int status)
{
    return status != FL_EXIT_USAGE &&
           (explains(result, status) || !fl_result_has_verdict(result, FL_MET));
}

static bool shows_failing_service(const cJSON *trial)
{
    const cJSON *metrics = fl_json_get(trial, "metrics");

    return fl_json_number(metrics, "healthy_before", 1) == 0 ||
           fl_json_number(metrics, "healthy_after", 1) == 0 ||
           fl_json_number(metrics, "oom_kills", 0) > 0 || fl_soundness_has_many_errors(metrics);
}

static unsigned of_failed_trials(const cJSON *entry)
{
    unsigned outcome = 0;

    if (fl_json_flag(entry, "lab_failed"))
        return FL_EXPERIMENT_BROKE;
    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        const cJSON *trial = fl_result_failed_trial(arm);
        if (trial)
            outcome |= shows_failing_service(trial) ? FL_SERVICE_FAILED : FL_EXPERIMENT_BROKE;
    }
    return outcome;
}

/* Why an entry was aborted is for the run to say. */
static unsigned of_entry(const cJSON *entry)
{
    unsigned outcome = of_failed_trials(entry);

    if (fl_result_has_verdict(entry, FL_NOT_MET))
        return outcome | FL_SERVICE_FAILED;
    if (outcome || fl_result_has_verdict(entry, FL_MET) || fl_result_has_verdict(entry, FL_ABORTED))
        return outcome;
    return FL_EXPERIMENT_BROKE;
}

/* Only what changed counts in a comparison, where an entry may well be meant to miss. */
static unsigned of_change(const cJSON *change, const cJSON *result)
{
    enum fl_verdict effect = fl_change_effect(change);
    unsigned outcome = 0;

    if (effect == FL_NOT_MET)
        return FL_SERVICE_FAILED;
    if (effect == FL_MET || (effect == FL_INCONCLUSIVE && fl_json_get(result, "abort")))
        return 0;
    FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
        if (fl_change_kind(change) == FL_ARM_BROKEN_ON_BOTH &&
            fl_streq(fl_json_string(entry, "name"), fl_json_string(change, "scenario")))
            outcome |= of_failed_trials(entry);
    return outcome ? outcome : FL_EXPERIMENT_BROKE;
}

static bool guard_blames_service(const cJSON *record)
{
    const char *source = fl_json_string(record, "source");

    if (fl_json_flag(record, "silent"))
        return fl_json_number(record, "unanswered", 0) > 0;
    return !fl_streq(source, "host") && !fl_streq(source, "neighbor");
}

/* Of a run, or of a shard in a merged one. */
static unsigned of_ending(const cJSON *run)
{
    const cJSON *record = fl_json_get(run, "abort");
    const char *cause = fl_json_string(record, "cause");

    if (fl_streq(cause, "kill_switch") || fl_streq(cause, "lock"))
        return FL_STOPPED;
    if (fl_streq(cause, "guard") && guard_blames_service(record))
        return FL_SERVICE_FAILED;
    return fl_json_flag(run, "complete") && !fl_json_string(run, "reason") ? 0
                                                                           : FL_EXPERIMENT_BROKE;
}

static unsigned of_shards(const cJSON *merged)
{
    unsigned outcome = 0;

    FL_JSON_EACH (shard, fl_json_get(merged, "shards"))
        outcome |= of_ending(shard);
    for (const char *const *key = (const char *[]){"missing", "duplicate", "empty_folders", NULL};
         *key; key++)
        outcome |= fl_json_first(fl_json_get(merged, *key)) ? FL_EXPERIMENT_BROKE : 0;
    return outcome;
}

unsigned fl_outcome_of(const cJSON *result, int status)
{
    const cJSON *merged = fl_json_get(result, "merged");

    if (!result || !fl_outcome_admits(result, status))
        return FL_EXPERIMENT_BROKE;
    if (fl_result_has_verdict(result, FL_MET) && fl_json_flag(result, "complete"))
        return FL_PASSED;

    unsigned outcome = merged ? of_shards(merged) : of_ending(result);
    FL_JSON_EACH (change, fl_json_get(result, "changes"))
        outcome |= of_change(change, result);
    FL_JSON_EACH (entry,
                  fl_json_get(result, "comparison") ? NULL : fl_json_get(result, "scenarios"))
        outcome |= of_entry(entry);
    return outcome && explains(result, status) ? outcome : outcome | FL_EXPERIMENT_BROKE;
}

cJSON *fl_outcome_to_json(unsigned outcome)
{
    cJSON *flags = cJSON_CreateObject();

    fl_json_put_flag(flags, "passed", outcome & FL_PASSED);
    fl_json_put_flag(flags, "service_failed", outcome & FL_SERVICE_FAILED);
    fl_json_put_flag(flags, "experiment_broke", outcome & FL_EXPERIMENT_BROKE);
    fl_json_put_flag(flags, "stopped", outcome & FL_STOPPED);
    return flags;
}
