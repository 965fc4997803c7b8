#include "core/compare/pair.h"

#include "core/compare/breaks.h"
#include "core/compare/decisions.h"
#include "core/compare/expectations.h"
#include "core/compare/metrics.h"

bool fl_pair_is_of_arms(const struct fl_pair *pair)
{
    return fl_json_follow(pair->new, "point.arm");
}

const cJSON *fl_pair_old_arm(const struct fl_pair *pair, const cJSON *new_arm)
{
    return fl_pair_is_of_arms(pair) ? fl_json_first(fl_json_get(pair->old, "arms"))
                                    : fl_result_arm(pair->old, new_arm->string);
}

bool fl_pair_works(const struct fl_pair *pair, const cJSON *new_arm)
{
    return fl_result_arm_works(new_arm) && fl_result_arm_works(fl_pair_old_arm(pair, new_arm));
}

bool fl_arm_ends_abnormally(const cJSON *arm)
{
    static const char *const signs[] = {"exit_code", "oom_kills", "timed_out"};

    FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
        for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
            if (fl_json_number(fl_json_get(trial, "metrics"), signs[i], 0) != 0)
                return true;
    return false;
}

bool fl_pair_compare(const struct fl_pair *pair, cJSON *changes)
{
    bool has_flags = fl_compare_flags(pair, changes);

    if (!fl_compare_breaks(pair, changes))
        return has_flags;
    fl_compare_expectations(pair, changes);
    fl_compare_decisions(pair, changes);
    fl_compare_metrics(pair, changes);
    return true;
}
