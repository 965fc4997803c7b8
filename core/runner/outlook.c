#include "core/runner/outlook.h"

#include "lib/text.h"

static int count_runnable_arms(const fl_plan *plan)
{
    int count = 0;

    for (int i = 0; i < plan->arm_count; i++)
        count += !plan->arms[i].obstacle;
    return count;
}

void fl_outlook_update(struct fl_progress *progress, const GPtrArray *plans, const fl_plan *plan,
                       const cJSON *result)
{
    /* A comparison has one for each pair of plans. */
    const cJSON *forecast = fl_json_first(fl_json_follow(result, "comparison.forecast"));
    struct fl_outlook outlook = {
        .scenario = plan->scenario->name,
        .trial_seconds = fl_plan_guess_round(plan) / MAX(count_runnable_arms(plan), 1),
    };

    for (guint i = 0; i < plans->len; i++) {
        const fl_plan *other = plans->pdata[i];
        double rounds = fl_json_number(forecast, "fewest_rounds", other->scenario->trials);
        bool is_to_come = outlook.rounds > 0 && !other->obstacle;
        if (other == plan)
            outlook.rounds = (int)rounds;
        else if (is_to_come && fl_streq(other->scenario->name, outlook.scenario))
            outlook.alike_trials += rounds * count_runnable_arms(other);
        else if (is_to_come)
            outlook.others_seconds += rounds * fl_plan_guess_round(other);
        if (forecast && i % 2)
            forecast = forecast->next;
    }
    if (!fl_streq(progress->outlook.scenario, outlook.scenario))
        *progress = (struct fl_progress){0};
    progress->outlook = outlook;
}
