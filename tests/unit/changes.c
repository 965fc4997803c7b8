/* What a comparison makes of two stored entries. */
#include "core/compare/verdict.h"
#include "core/judge/stats.h"
#include "lib/text.h"
#include "tests/unit/testing.h"

#define ENTRY(verdict, arms, rest)                                                                 \
    "{'name': 'a', 'verdict': '" verdict "', 'metrics': {'lat': {}}, 'arms': {" arms "}" rest "}"
#define ARM(name, trials) "'" name "': {'trials': [" trials "]}"
#define SOUND(metrics) "{'status': 'ok', 'metrics': {" metrics "}}"
#define FAILED(rest) "{'status': 'error', " rest "}"
#define EXPECTS(verdict)                                                                           \
    ", 'expectations': [{'metric': 'lat', 'arm': 'x', 'equals': 1, 'verdict': '" verdict "'}]"
#define WORKING ENTRY("met", ARM("x", SOUND("'lat': 1")), "")
#define BROKEN(trial, rest) ENTRY("error", ARM("x", FAILED(trial)), rest)
#define SILENT ENTRY("met", ARM("x", SOUND("")), "")
#define UNSUPPORTED(trials) ENTRY("unsupported", ARM("x", trials), "")
#define ABORTED(trials) ENTRY("aborted", ARM("x", trials), "")
#define TWO_ARMS(verdict, second, rest)                                                            \
    ENTRY(verdict, ARM("x", SOUND("")) "," ARM("y", second), rest)

static cJSON *parse(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    cJSON *tree = cJSON_Parse(json);

    assert_that(tree, "%s", json);
    return tree;
}

/* `expected` is the exit code, and then the kinds of the changes. `gated` may be NULL. */
static void assert_compares(const char *entries, const char *gated, const char *expected)
{
    g_autofree char *text = g_strdup_printf("{'scenarios': [%s], 'changes': []}", entries);
    g_autoptr(cJSON) result = parse(text);
    g_autoptr(cJSON) draft = cJSON_CreateArray();
    g_autoptr(GString) actual = g_string_new(NULL);
    const char *const metrics[] = {gated, NULL};
    struct fl_gate gate = {gated ? metrics : NULL, 1};

    g_string_printf(actual, "%d", fl_compare_all(result, &gate, NULL, draft));
    FL_JSON_EACH (change, fl_json_get(result, "changes"))
        g_string_append_printf(actual, " %s", fl_json_string(change, "change"));
    assert_that(fl_streq(actual->str, expected), "%s gives \"%s\", not \"%s\"", entries,
                actual->str, expected);
}

static char *entry_with(const char *role, struct fl_share bad)
{
    int failed = fl_streq(role, "symptom") ? bad.trials - bad.hits : bad.hits;

    return g_strdup_printf(
        ENTRY("not_met", ARM("x", SOUND("'lat': 1")),
              ", 'expectations': [{'shows': '%s', 'metric': 'lat', 'arm': 'x', "
              "'equals': 1, 'verdict': '%s', 'trials': %d, 'failed_trials': %d}]"),
        role, failed ? "not_met" : "met", bad.trials, failed);
}

TEST(a_rise_in_bad_trials_fails_once_it_is_beyond_chance)
{
    static const struct {
        const char *role;
        struct fl_share before;
        struct fl_share after;
        const char *gated;
        const char *expected;
    } cases[] = {
        {"cure", {1, 20}, {20, 20}, NULL, "1 expectation_failed"},
        {"cure", {1, 20}, {9, 20}, NULL, "3 expectation_undecided"},
        {"cure", {1, 20}, {5, 20}, NULL, "0 expectation_undecided"},
        {"cure", {1, 20}, {2, 20}, NULL, "0 expectation_fails_on_both"},
        {"cure", {20, 20}, {1, 20}, NULL, "0 expectation_fails_on_both"},
        {"cure", {0, 20}, {1, 20}, NULL, "1 expectation_failed"},
        {"symptom", {1, 20}, {20, 20}, NULL, "1 incident_worsened"},
        {"symptom", {1, 20}, {15, 20}, NULL, "1 incident_worsened"},
        {"symptom", {1, 20}, {9, 20}, NULL, "3 incident_undecided"},
        {"symptom", {1, 20}, {5, 20}, "lat", "0 incident_undecided"},
        {"symptom", {1, 20}, {2, 20}, NULL, "0"},
        {"symptom", {20, 20}, {1, 20}, NULL, "0"},
        {"symptom", {20, 20}, {20, 20}, NULL, "0"},
        {"symptom", {0, 20}, {7, 20}, NULL, "1 incident_exposed"},
        {"symptom", {0, 20}, {2, 20}, NULL, "3 incident_undecided"},
    };

    EACH_INDEX (i, cases) {
        g_autofree char *old = entry_with(cases[i].role, cases[i].before);
        g_autofree char *new = entry_with(cases[i].role, cases[i].after);
        g_autofree char *both = g_strjoin(",", old, new, NULL);
        assert_compares(both, cases[i].gated, cases[i].expected);
    }
}

TEST(a_side_that_was_never_judged_is_no_pass)
{
    assert_compares(WORKING "," WORKING, NULL, "0");
    assert_compares(WORKING "," ABORTED(SOUND("'lat': 1")), NULL, "3 too_few_rounds");
    assert_compares(ABORTED(SOUND("'lat': 1")) "," WORKING, NULL, "3 too_few_rounds");
    assert_compares(WORKING "," ABORTED(""), NULL, "3 too_few_rounds");
    assert_compares(TWO_ARMS("error", FAILED("'round': 0"), EXPECTS("error")) "," TWO_ARMS(
                        "not_met", SOUND(""), EXPECTS("not_met")),
                    NULL, "3 expectation_undecided arm_repaired");
    assert_compares(TWO_ARMS("error", FAILED("'round': 0"),
                             EXPECTS("error")) "," TWO_ARMS("met", SOUND(""), EXPECTS("met")),
                    NULL, "0 arm_repaired");
}

TEST(a_gated_metric_that_was_never_compared_is_no_pass)
{
    assert_compares(WORKING "," UNSUPPORTED("") "," SILENT "," SILENT, "lat",
                    "3 metric_missing not_compared");
    assert_compares(UNSUPPORTED(SOUND("'lat': 1")) "," WORKING "," SILENT "," SILENT, "lat",
                    "3 metric_missing not_compared");
    assert_compares(WORKING "," UNSUPPORTED("") "," WORKING "," WORKING, "lat", "0 not_compared");
    assert_compares(
        TWO_ARMS("error", FAILED("'round': 0"), "") "," TWO_ARMS("met", SOUND("'lat': 1"), ""),
        "lat", "3 arm_repaired metric_missing");
    assert_compares(ENTRY("met", ARM("x", SOUND("'collector': 'G1'")), "") "," SILENT, "collector",
                    "3 metric_missing");
    assert_compares(WORKING "," SILENT, "lat", "3 metric_missing");
}

TEST(what_fails_around_the_workload_is_held_against_neither_side)
{
    static const struct {
        const char *entry;
        bool is_workloads;
    } cases[] = {
        {BROKEN("'metrics': {'exit_code': 1}", ""), true},
        {BROKEN("'metrics': {'schedule_lag': 0, 'requests': 9, 'errors': 9}", ""), true},
        {BROKEN("'metrics': {'schedule_lag': 2, 'oom_kills': 1}", ""), true},
        {BROKEN("'metrics': {'schedule_lag': 2, 'oom_kills': 0}", ""), false},
        {BROKEN("'failed_neighbor': 'disk'", ""), false},
        {BROKEN("'metrics': {'oom_kills': 1}", ", 'lab_failed': true"), false},
    };

    EACH_INDEX (i, cases) {
        g_autofree char *as_old = g_strconcat(cases[i].entry, "," WORKING, NULL);
        g_autofree char *as_new = g_strconcat(WORKING ",", cases[i].entry, NULL);
        assert_compares(as_old, NULL,
                        cases[i].is_workloads ? "4 arm_repaired" : "5 scenario_failed");
        assert_compares(as_new, NULL, cases[i].is_workloads ? "1 arm_broke" : "5 scenario_failed");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rise_in_bad_trials_fails_once_it_is_beyond_chance),
        cmocka_unit_test(a_side_that_was_never_judged_is_no_pass),
        cmocka_unit_test(a_gated_metric_that_was_never_compared_is_no_pass),
        cmocka_unit_test(what_fails_around_the_workload_is_held_against_neither_side),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
