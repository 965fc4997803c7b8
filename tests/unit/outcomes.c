/* Whose problem each way for a scheduled run to end is. */
#include "core/schedule/outcome.h"
#include "tests/unit/testing.h"

#define ENDED(verdict) "'verdict': '" verdict "', 'complete': true"
#define ABORTED(cause) "'verdict': 'aborted', 'complete': false, 'abort': {'cause': " cause "}"
#define ENTRIES(list) ", 'scenarios': [" list "]"
#define ENTRY(verdict) "{'verdict': '" verdict "'}"
#define FAILED(metrics)                                                                            \
    "{'name': 'a', 'verdict': 'error', 'arms': {'fault': {'trials': [{'status': 'error', "         \
    "'metrics': {" metrics "}}]}}}"
#define LAB_FAILED(metrics)                                                                        \
    "{'verdict': 'error', 'lab_failed': true, 'arms': {'fault': {'trials': [{'status': 'error', "  \
    "'metrics': {" metrics "}}]}}}"
#define CHANGES(list) ", 'comparison': {}, 'changes': [" list "]"
#define MERGED(rest) "'verdict': 'aborted', 'complete': false, 'reason': 'x', 'merged': {" rest "}"

enum {
    PASSED = FL_PASSED,
    SERVICE = FL_SERVICE_FAILED,
    BROKE = FL_EXPERIMENT_BROKE,
    STOPPED = FL_STOPPED,
};

static const struct {
    const char *result;
    const char *status;
    unsigned outcome;
} cases[] = {
    {ENDED("met"), "0", PASSED},
    {ENDED("met"), "", PASSED},
    {ENDED("met") ", 'leftovers': ['x']", "7", PASSED},
    {ENDED("met"), "7", BROKE},
    {ENDED("met"), "2", BROKE},
    {ENDED("met"), "5", BROKE},
    {ENDED("met"), "137", BROKE},
    {ENDED("met"), "KILL", BROKE},
    {ENDED("not_met") ENTRIES(ENTRY("met") "," ENTRY("not_met")), "1", SERVICE},
    {ENDED("not_met") ENTRIES(ENTRY("not_met")), "2", BROKE},
    {ENDED("not_met") ENTRIES(ENTRY("not_met")), "SEGV", SERVICE | BROKE},
    {ENDED("not_met") ENTRIES(ENTRY("unsupported") "," ENTRY("not_met")), "1", SERVICE | BROKE},
    {ENDED("inconclusive") ENTRIES(ENTRY("inconclusive")), "3", BROKE},
    {ENDED("error") ENTRIES(ENTRY("error")), "5", BROKE},
    {ENDED("error") ENTRIES(FAILED("'healthy_before': 0")), "5", SERVICE},
    {ENDED("error") ENTRIES(FAILED("'healthy_before': 1, 'healthy_after': 0")), "5", SERVICE},
    {ENDED("error") ENTRIES(FAILED("'oom_kills': 1")), "5", SERVICE},
    {ENDED("error") ENTRIES(FAILED("'error_rate': 0.02")), "5", SERVICE},
    {ENDED("error") ENTRIES(FAILED("'errors': 2, 'requests': 100")), "5", SERVICE},
    {ENDED("error") ENTRIES(FAILED("'error_rate': 0.01, 'oom_kills': 0")), "5", BROKE},
    {ENDED("error") ENTRIES(FAILED("'oom_kills': 1") "," FAILED("")), "5", SERVICE | BROKE},
    {ENDED("error") ENTRIES(LAB_FAILED("'oom_kills': 1")), "5", BROKE},
    {ENDED("error") ENTRIES(LAB_FAILED("'healthy_after': 0, 'error_rate': 1")), "5", BROKE},
    {ABORTED("'kill_switch'") ENTRIES(ENTRY("aborted")), "6", STOPPED},
    {ABORTED("'lock'") ENTRIES(ENTRY("aborted")), "6", STOPPED},
    {ABORTED("'kill_switch'") ENTRIES(ENTRY("not_met")), "6", STOPPED | SERVICE},
    {ABORTED("'signal'") ENTRIES(ENTRY("aborted")), "6", BROKE},
    {ABORTED("'deadline'") ENTRIES(ENTRY("not_met")), "6", BROKE | SERVICE},
    {ABORTED("'guard', 'silent': false, 'source': 'plugin'"), "6", SERVICE},
    {ABORTED("'guard', 'silent': true, 'source': 'plugin'"), "6", BROKE},
    {ABORTED("'guard', 'silent': false, 'source': 'host'"), "6", BROKE},
    {ABORTED("'guard', 'silent': false, 'source': 'neighbor'"), "6", BROKE},
    {ABORTED("'guard', 'silent': true, 'source': 'plugin', 'unanswered': 30"), "6", SERVICE},
    {"'verdict': 'aborted', 'complete': false" ENTRIES(ENTRY("met")), "", BROKE},
    {ENDED("met") CHANGES("") ENTRIES(ENTRY("not_met")), "0", PASSED},
    {ENDED("not_met") CHANGES("{'exit': 1}") ENTRIES(ENTRY("error")), "1", SERVICE},
    {ENDED("inconclusive") CHANGES("{'exit': 3}") ENTRIES(ENTRY("not_met")), "3", BROKE},
    {ENDED("unsupported") CHANGES("{'exit': 0}"), "4", BROKE},
    {ENDED("error") CHANGES("{'exit': 5, 'change': 'arm_broken_on_both', 'scenario': 'a'}")
         ENTRIES(FAILED("'oom_kills': 1")),
     "5", SERVICE},
    {ABORTED("'lock'") CHANGES("{'exit': 3}"), "6", STOPPED},
    {MERGED("'shards': [{" ENDED("met") "}, {" ABORTED("'kill_switch'") "}]"), "6", STOPPED},
    {MERGED("'missing': [0], 'shards': [{" ABORTED("'lock'") "}]"), "6", STOPPED | BROKE},
};

TEST(each_ending_has_its_outcome)
{
    EACH_INDEX (i, cases) {
        g_autofree char *text = g_strdelimit(g_strdup_printf("{%s}", cases[i].result), "'", '"');
        g_autoptr(cJSON) result = cJSON_Parse(text);
        int status;
        assert_non_null(result);
        assert_true(fl_outcome_parse_status(cases[i].status, &status, NULL));
        assert_that(fl_outcome_of(result, status) == cases[i].outcome, "%s with \"%s\" is %u", text,
                    cases[i].status, fl_outcome_of(result, status));
        assert_int_equal(fl_outcome_of(NULL, status), BROKE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_ending_has_its_outcome)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
