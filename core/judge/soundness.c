#include "core/judge/soundness.h"

#include "core/scenario/expectations.h"
#include "core/scenario/metrics.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

struct evidence {
    const fl_plan *plan;
    const fl_arm *arm;
    const cJSON *metrics;
};

/* An expectation that will not be judged excuses nothing. */
static bool is_judged(const struct evidence *evidence, const char *metric)
{
    const GArray *expectations = evidence->plan->scenario->expectations;

    for (guint i = 0; i < expectations->len; i++) {
        const struct fl_expectation *expectation =
            &g_array_index(expectations, struct fl_expectation, i);
        if (fl_streq(expectation->arm, evidence->arm->name) &&
            fl_streq(expectation->metric, metric) && fl_plan_can_judge(evidence->plan, expectation))
            return true;
    }
    return false;
}

static bool refuse_exit(int exit_code, bool is_early, GError **error)
{
    const char *signal_name = exit_code > 128 ? sigabbrev_np(exit_code - 128) : NULL;
    g_autofree char *signal = signal_name ? g_strdup_printf(" (SIG%s)", signal_name) : NULL;

    return fl_fail(error,
                   "the workload exited%s with status %d%s; fix it or, if that is the point, add "
                   "an expectation on exit_code for this arm",
                   is_early ? " early" : "", exit_code, signal ? signal : "");
}

bool fl_soundness_check_ending(const fl_plan *plan, const fl_arm *arm, const cJSON *metrics,
                               struct fl_trial_end end, GError **error)
{
    const struct evidence *evidence = &(struct evidence){plan, arm, metrics};
    bool was_oom_killed = fl_json_number(evidence->metrics, "oom_kills", 0) > 0;
    bool has_timed_out = fl_json_number(evidence->metrics, "timed_out", 0) > 0;
    int exit_code = (int)fl_json_number(evidence->metrics, "exit_code", 0);

    if (was_oom_killed && !is_judged(evidence, "oom_kills"))
        return fl_fail(error, "the workload was OOM-killed; raise memory_limit or, if that is the "
                              "point, add an expectation on oom_kills for this arm");
    if (has_timed_out && !is_judged(evidence, "timed_out")) {
        g_autofree char *timeout = fl_format_value(evidence->arm->timeout_seconds, "seconds");
        return fl_fail(error,
                       "the workload timed out after %s; raise timeout or, if that is the point, "
                       "add an expectation on timed_out for this arm",
                       timeout);
    }
    if (was_oom_killed || has_timed_out)
        return true;
    if (end.was_cut_short && exit_code == 0)
        return fl_fail(error, "the workload exited with status 0 before the plugin had measured "
                              "it; keep it running, in the foreground");
    bool has_failed = exit_code != 0 && (end.was_cut_short || end.exited_by_itself);
    return !has_failed || is_judged(evidence, "exit_code") ||
           refuse_exit(exit_code, end.was_cut_short, error);
}

/* A figure that cannot be read must not switch the check on failed requests off. */
static bool check_request_figures(const cJSON *metrics, GError **error)
{
    static const char *const names[] = {"requests", "errors", "error_rate"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const cJSON *value = fl_json_get(metrics, names[i]);
        if (!value || (cJSON_IsNumber(value) && value->valuedouble >= 0))
            continue;
        g_autofree char *text = fl_json_to_text(value);
        return fl_fail(error,
                       "%s is \"%.80s\", which cannot show how many requests failed; report a "
                       "plain number, such as 1000 or 0.25",
                       names[i], text);
    }
    return true;
}

static double error_rate_of(const cJSON *metrics)
{
    return fmax(fl_json_number(metrics, "errors", NAN) / fl_json_number(metrics, "requests", NAN),
                fl_json_number(metrics, "error_rate", NAN));
}

bool fl_soundness_has_many_errors(const cJSON *metrics)
{
    return error_rate_of(metrics) > FL_ERROR_RATE_MAX;
}

static bool check_requests(const struct evidence *evidence, GError **error)
{
    double requests = fl_json_number(evidence->metrics, "requests", NAN);
    double errors = fl_json_number(evidence->metrics, "errors", NAN);
    double stated_rate = fl_json_number(evidence->metrics, "error_rate", NAN);
    double rate = error_rate_of(evidence->metrics);

    if (requests == 0 && !is_judged(evidence, "requests"))
        return fl_fail(error, "no request was made, so the other metrics mean little; fix that or, "
                              "if it is the point, add an expectation on requests for this arm");
    if (is_judged(evidence, "errors") || is_judged(evidence, "error_rate"))
        return true;
    if (errors > 0 && isnan(rate))
        return fl_fail(error,
                       "errors is %g, out of no known total; report requests too, or add an "
                       "expectation on errors for this arm",
                       errors);
    return !fl_soundness_has_many_errors(evidence->metrics) ||
           fl_fail(error,
                   "%.3g%% of requests failed, so the other metrics mean little; fix that or, if "
                   "it is the point, add an expectation on %s for this arm",
                   fmin(rate, 1) * 100, isnan(stated_rate) ? "errors" : "error_rate");
}

static char *explain_absence(const char *metric, const cJSON *metrics)
{
    if (fl_streq(metric, "memory_anon_peak") || fl_streq(metric, "memory_of_limit"))
        return g_strdup("the trial was too short to sample, so lengthen it or judge memory_peak");
    if (fl_streq(metric, "exit_code"))
        return g_strdup("the plugin started no workload");
    if (g_str_has_prefix(metric, "target_") && fl_json_get(metrics, "target_exits"))
        return g_strdup("the target ended, shares its cgroup, or is not counted so on cgroup v1; "
                        "see target_exits, or judge target_cpu_wait_time");
    if (fl_metric_is_runners(metric))
        return g_strdup("this host's cgroups do not count it, so use cgroup v2 on a recent kernel");

    g_autoptr(GPtrArray) reported = fl_json_keys(metrics);
    const char *closest = fl_closest(metric, reported);
    return closest ? g_strdup_printf("did you mean \"%s\"?", closest)
                   : g_strdup("have the workload report it in every trial");
}

static bool check_judged(const struct fl_expectation *expectation, const cJSON *metrics,
                         GError **error)
{
    const cJSON *value = fl_json_get(metrics, expectation->metric);
    bool takes_text =
        expectation->contains || (expectation->equals_text && !expectation->is_of_median);

    if (!value) {
        g_autofree char *explanation = explain_absence(expectation->metric, metrics);
        return fl_fail(error, "the judged metric \"%s\" was not reported; %s", expectation->metric,
                       explanation);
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

bool fl_soundness_check_metrics(const fl_plan *plan, const fl_arm *arm, const cJSON *metrics,
                                GError **error)
{
    const GArray *expectations = plan->scenario->expectations;
    struct evidence evidence = {plan, arm, metrics};

    if (!check_request_figures(metrics, error) || !check_requests(&evidence, error))
        return false;
    for (guint i = 0; i < expectations->len; i++) {
        const struct fl_expectation *expectation =
            &g_array_index(expectations, struct fl_expectation, i);
        if (fl_expectation_concerns(expectation, arm) && fl_plan_can_judge(plan, expectation) &&
            !check_judged(expectation, metrics, error))
            return false;
    }
    return true;
}
