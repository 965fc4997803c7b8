#include "core/judge/soundness.h"

#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

static const double ERROR_RATE_MAX = 0.01;

static bool check_ending(const fl_scenario *scenario, const fl_arm *arm, const cJSON *metrics,
                         struct fl_trial_end end, GError **error)
{
    bool was_oom_killed = fl_json_number(metrics, "oom_kills", 0) > 0;
    bool has_timed_out = fl_json_number(metrics, "timed_out", 0) > 0;
    int exit_code = (int)fl_json_number(metrics, "exit_code", 0);

    if (was_oom_killed && !fl_scenario_judges(scenario, arm->name, "oom_kills"))
        return fl_fail(error, "the workload was OOM-killed; raise memory_limit or, if that is the "
                              "point, add an expectation on oom_kills for this arm");
    if (has_timed_out && !fl_scenario_judges(scenario, arm->name, "timed_out")) {
        g_autofree char *timeout = fl_format_value(arm->timeout_seconds, "seconds");
        return fl_fail(error,
                       "the workload timed out after %s; raise timeout or, if that is the point, "
                       "add an expectation on timed_out for this arm",
                       timeout);
    }
    bool has_failed = end.was_cut_short || (end.exited_by_itself && exit_code != 0);
    if (has_failed && !was_oom_killed && !has_timed_out &&
        !fl_scenario_judges(scenario, arm->name, "exit_code"))
        return fl_fail(error,
                       "the workload exited%s with status %d; fix it or, if that is the point, add "
                       "an expectation on exit_code for this arm",
                       end.was_cut_short ? " early" : "", exit_code);
    return true;
}

static bool check_requests(const fl_scenario *scenario, const fl_arm *arm, const cJSON *metrics,
                           GError **error)
{
    double counted =
        fl_json_number(metrics, "errors", NAN) / fl_json_number(metrics, "requests", NAN);
    double rate = fmax(counted, fl_json_number(metrics, "error_rate", 0));

    if (rate <= ERROR_RATE_MAX || fl_scenario_judges(scenario, arm->name, "errors") ||
        fl_scenario_judges(scenario, arm->name, "error_rate"))
        return true;
    return fl_fail(
        error,
        "%.3g%% of requests failed, so the other metrics mean little; fix that or, if it "
        "is the point, add an expectation on error_rate for this arm",
        fmin(rate, 1) * 100);
}

static bool check_judged(const struct fl_expectation *expectation, const cJSON *metrics,
                         GError **error)
{
    const cJSON *value = fl_json_get(metrics, expectation->metric);
    bool takes_text =
        expectation->contains || (expectation->equals_text && !expectation->is_of_median);

    if (!value) {
        g_autoptr(GPtrArray) reported = fl_json_keys(metrics);
        const char *closest = fl_closest(expectation->metric, reported);
        return fl_fail(error, "the judged metric \"%s\" was not reported%s%s%s",
                       expectation->metric, closest ? "; did you mean \"" : "",
                       closest ? closest : "", closest ? "\"?" : "");
    }
    if (cJSON_IsString(value) && !takes_text)
        return fl_fail(error,
                       "the judged metric \"%s\" is the text \"%.80s\"; report a plain number such "
                       "as 0.25, without a unit",
                       expectation->metric, value->valuestring);
    if (expectation->versus && value->valuedouble < 0)
        return fl_fail(error,
                       "the metric \"%s\" is negative, so it has no ratio; judge it without "
                       "\"versus\"",
                       expectation->metric);
    return true;
}

bool fl_soundness_check(const fl_scenario *scenario, const fl_arm *arm, const cJSON *metrics,
                        struct fl_trial_end end, GError **error)
{
    if (!check_ending(scenario, arm, metrics, end, error) ||
        !check_requests(scenario, arm, metrics, error))
        return false;
    for (guint i = 0; i < scenario->expectations->len; i++) {
        const struct fl_expectation *expectation =
            &g_array_index(scenario->expectations, struct fl_expectation, i);
        bool is_concerned =
            fl_streq(expectation->arm, arm->name) || fl_streq(expectation->versus, arm->name);
        if (is_concerned && !check_judged(expectation, metrics, error))
            return false;
    }
    return true;
}
