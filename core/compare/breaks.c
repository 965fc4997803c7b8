#include "core/compare/breaks.h"

#include "lib/text.h"

static const char *reason_in(const cJSON *record)
{
    const char *reason = fl_json_string(record, "reason");

    return reason ? reason : "no reason was recorded";
}

static const char *name_side(const struct fl_pair *pair, const cJSON *entry)
{
    if (fl_result_verdict(pair->old) == fl_result_verdict(pair->new))
        return "either";
    return entry == pair->new ? "the new" : "the old";
}

/* An error that is no arm's, such as a cgroup that could not be made, says nothing of the JDK. */
static bool check_side(const struct fl_pair *pair, const cJSON *entry, cJSON *changes)
{
    bool has_failed =
        fl_result_has_verdict(entry, FL_VERDICT_ERROR) && !fl_result_blames_arm(entry);

    if (!has_failed && !fl_result_has_verdict(entry, FL_VERDICT_UNSUPPORTED))
        return true;
    cJSON *change = fl_change_add(changes, has_failed ? FL_SCENARIO_FAILED : FL_NOT_COMPARED,
                                  pair->new, NULL, NULL);
    fl_change_say(change, "It cannot run on %s side: %s", name_side(pair, entry), reason_in(entry));
    return false;
}

static void add_break(const struct fl_pair *pair, const cJSON *arm, const cJSON *old_arm,
                      cJSON *changes)
{
    const cJSON *old_failure = fl_result_failed_trial(old_arm);
    const cJSON *new_failure = fl_result_failed_trial(arm);
    const cJSON *failure = new_failure ? new_failure : old_failure;
    enum fl_change_kind kind = !new_failure  ? FL_ARM_REPAIRED
                               : old_failure ? FL_ARM_BROKEN_ON_BOTH
                                             : FL_ARM_BROKE;
    const char *lead = !new_failure  ? "It works now, but has nothing to be compared with. It broke"
                       : old_failure ? "It breaks on both sides"
                                     : "It worked, and now breaks";
    cJSON *change = fl_change_add(changes, kind, pair->new, arm->string, NULL);

    fl_change_say(change, "%s: %s", lead, reason_in(failure));
    if (fl_json_string(failure, "last_lines"))
        fl_json_put_text(change, "last_lines", fl_json_string(failure, "last_lines"));
}

static bool has_trials(const cJSON *arm)
{
    return fl_result_arm_works(arm) || fl_result_failed_trial(arm);
}

/* Returns whether the arm got as far as a trial on both sides. */
static bool compare_arm(const struct fl_pair *pair, const cJSON *arm, cJSON *changes)
{
    const cJSON *old_arm = fl_pair_old_arm(pair, arm);
    const cJSON *skipped = fl_json_string(arm, "reason") ? arm : old_arm;

    if (!old_arm || fl_json_string(skipped, "reason")) {
        fl_change_say(fl_change_add(changes, FL_NOT_COMPARED, pair->new, arm->string, NULL),
                      "It did not run on the %s side: %s", skipped == arm ? "new" : "old",
                      old_arm ? reason_in(skipped) : "there is no such arm");
        return false;
    }
    if (!has_trials(arm) || !has_trials(old_arm)) {
        fl_change_say(fl_change_add(changes, FL_TOO_FEW_ROUNDS, pair->new, arm->string, NULL),
                      "The run ended before its first trial on the %s side.",
                      has_trials(arm) ? "old" : "new");
        return false;
    }
    if (!fl_pair_works(pair, arm))
        add_break(pair, arm, old_arm, changes);
    return fl_result_arm_works(old_arm) || fl_result_failed_trial(arm);
}

/* Its trials so far can still fail the gate, but its expectations were never judged. */
static void check_finished(const struct fl_pair *pair, cJSON *changes)
{
    const cJSON *entry = fl_result_has_verdict(pair->new, FL_ABORTED) ? pair->new : pair->old;

    if (fl_result_has_verdict(entry, FL_ABORTED))
        fl_change_say(fl_change_add(changes, FL_TOO_FEW_ROUNDS, pair->new, NULL, NULL),
                      "It did not finish on %s side, so run it again. It was aborted: %s",
                      name_side(pair, entry), reason_in(entry));
}

bool fl_compare_breaks(const struct fl_pair *pair, cJSON *changes)
{
    bool has_compared = false;

    if (!check_side(pair, pair->new, changes) || !check_side(pair, pair->old, changes))
        return false;
    FL_JSON_EACH (arm, fl_json_get(pair->new, "arms"))
        has_compared |= compare_arm(pair, arm, changes);
    FL_JSON_EACH_KEY (arm, fl_json_get(pair->old, "arms"))
        if (!fl_pair_is_of_arms(pair) && !fl_result_arm(pair->new, arm->string))
            fl_change_say(fl_change_add(changes, FL_NOT_COMPARED, pair->new, arm->string, NULL),
                          "It did not run on the new side: there is no such arm");
    if (has_compared)
        check_finished(pair, changes);
    return has_compared;
}
