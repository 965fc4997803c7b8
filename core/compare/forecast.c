#include "core/compare/forecast.h"

#include "core/compare/metrics.h"
#include "core/judge/stats.h"
#include "lib/secrets.h"

#include <math.h>

/* It counts every metric, though those that turn out constant will not be weighed. */
static int rounds_needed(const fl_plan *plan, const cJSON *entry, const struct fl_gate *gate)
{
    int count = gate->metrics ? (int)g_strv_length((GStrv)gate->metrics) : 0;

    FL_JSON_EACH (metric, gate->metrics ? NULL : fl_json_get(entry, "metrics"))
        count += fl_compare_weighs(gate, metric);
    return fl_stats_fewest_for(fl_compare_level(gate, count * plan->arm_count));
}

cJSON *fl_forecast(const fl_plan *const plans[2], const cJSON *entry, const struct fl_gate *gate)
{
    const fl_scenario *scenario = plans[1]->scenario;
    const GError *obstacle = plans[1]->obstacle ? plans[1]->obstacle : plans[0]->obstacle;
    cJSON *forecast = cJSON_CreateObject();

    fl_json_put_text(forecast, "scenario", scenario->name);
    fl_json_put(forecast, "point", fl_result_swept(entry));
    if (obstacle) {
        fl_json_put_text(forecast, "reason", obstacle->message);
        fl_secrets_mask_json(scenario->secrets, fl_json_get(forecast, "reason"));
        return forecast;
    }
    int needed = rounds_needed(plans[1], entry, gate);
    int fewest = CLAMP(needed, scenario->trials, scenario->max_trials);
    double seconds = fl_plan_guess_round(plans[0]) + fl_plan_guess_round(plans[1]);
    fl_json_put_number(forecast, "arms", plans[1]->arm_count);
    fl_json_put_number(forecast, "rounds_needed", needed);
    fl_json_put_number(forecast, "fewest_rounds", fewest);
    fl_json_put_number(forecast, "most_rounds", scenario->max_trials);
    fl_json_put_number(forecast, "least_seconds", fewest * seconds);
    fl_json_put_number(forecast, "most_seconds", scenario->max_trials * seconds);
    fl_json_put_flag(forecast, "guessed", isnan(fl_json_number(scenario->root, "trial_time", NAN)));
    return forecast;
}
