#include "core/judge/judge.h"
#include "tests/unit/testing.h"

enum {
    TRIALS = 5,
    MAX_TRIALS = 20,
};

/* Critical values of U for n = `n` and m = 3 to 20. */
static const struct {
    double level;
    size_t n;
    int critical[18];
} published[] = {
    /* Two-sided at 0.05, from numeracy-bank.net. */
    {0.025, 5, {0, 1, 2, 3, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15, 17, 18, 19, 20}},
    {0.025, 10, {3, 5, 8, 11, 14, 17, 20, 23, 26, 29, 33, 36, 39, 42, 45, 48, 52, 55}},
    {0.025, 15, {5, 10, 14, 19, 24, 29, 34, 39, 44, 49, 54, 59, 64, 70, 75, 80, 85, 90}},
    {0.025, 19, {7, 13, 19, 25, 32, 38, 45, 52, 58, 65, 72, 78, 85, 92, 99, 106, 113, 119}},
    /* The textbook table for one side at 0.01, the level that faultlab judges at. */
    {0.01, 12, {2, 5, 8, 11, 14, 17, 21, 24, 28, 31, 35, 38, 42, 46, 49, 53, 56, 60}},
    {0.01, 15, {3, 7, 11, 15, 19, 24, 28, 33, 37, 42, 47, 51, 56, 61, 66, 70, 75, 80}},
    {0.01, 20, {5, 10, 16, 22, 28, 34, 40, 47, 53, 60, 67, 73, 80, 87, 93, 100, 107, 114}},
};

TEST(critical_values_match_published_tables)
{
    EACH_INDEX (row, published) {
        for (size_t m = 3; m <= 20; m++) {
            assert_int_equal(fl_stats_critical_u(m, published[row].n, published[row].level),
                             published[row].critical[m - 3]);
            assert_int_equal(fl_stats_critical_u(published[row].n, m, published[row].level),
                             published[row].critical[m - 3]);
        }
    }
    assert_int_equal(fl_stats_critical_u(4, 4, 0.01), -1);
    assert_int_equal(fl_stats_critical_u(5, 5, 0.01), 1);
}

/* Mann and Whitney's own recurrence, in probabilities, reaches past where the tables end. */
TEST(critical_values_match_the_recurrence)
{
    enum {
        SIZE = 56,
        US = SIZE * SIZE / 2
    };
    static double chance[SIZE + 1][US];

    for (size_t n = 0; n <= SIZE; n++)
        chance[n][0] = 1;
    for (size_t m = 1; m <= SIZE; m++) {
        for (size_t n = 1; n <= SIZE; n++)
            for (size_t u = US; u-- > 0;)
                chance[n][u] =
                    ((u >= n ? chance[n][u - n] * (double)m : 0) + chance[n - 1][u] * (double)n) /
                    (double)(m + n);
        int64_t exact = -1;
        double tail = chance[m][0];
        while (tail <= 0.01)
            tail += chance[m][++exact + 1];
        int64_t shortfall = exact - fl_stats_critical_u(m, m, 0.01);
        assert_in_range(shortfall, 0, m <= 50 ? 0 : 2);
    }
}

static int ascending(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

TEST(ratios_match_a_sorted_list_of_all_pairs)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int attempt = 0; attempt < 300; attempt++) {
        size_t count = (size_t)g_rand_int_range(random, 5, 61);
        int spread = attempt % 2 ? 4 : 100000; /* The small one brings ties and zeros. */
        double top[60] = {0};
        double bottom[60] = {0};
        double pairs[60 * 60];
        size_t size = count * count;
        for (size_t i = 0; i < count; i++) {
            top[i] = g_rand_int_range(random, 0, spread);
            bottom[i] = g_rand_int_range(random, 0, spread);
        }
        for (size_t i = 0; i < size; i++)
            pairs[i] = top[i / count] == bottom[i % count] ? 1 : top[i / count] / bottom[i % count];
        qsort(pairs, size, sizeof *pairs, ascending);

        size_t critical = (size_t)fl_stats_critical_u(count, count, 0.01);
        struct fl_ratio ratio =
            fl_stats_ratio((struct fl_sample){top, count}, (struct fl_sample){bottom, count}, 0.01);
        assert_near(ratio.estimate, (pairs[(size - 1) / 2] + pairs[size / 2]) / 2);
        assert_near(ratio.low, pairs[critical]);
        assert_near(ratio.high, pairs[size - 1 - critical]);
    }
}

TEST(bounds_are_inclusive_and_make_a_band)
{
    assert_int_equal(fl_judge_interval(0.1 + 0.2, 0.1 + 0.2, NAN, 0.3), FL_MET);
    assert_int_equal(fl_judge_interval(0.3000001, 0.4, NAN, 0.3), FL_NOT_MET);
    assert_int_equal(fl_judge_interval(1, 2, 1, 2), FL_MET);
    assert_int_equal(fl_judge_interval(1, 3, 1, 2), FL_INCONCLUSIVE);
    assert_int_equal(fl_judge_interval(0, 0.5, 1, 2), FL_NOT_MET);
    assert_int_equal(fl_judge_interval(NAN, NAN, 1, NAN), FL_INCONCLUSIVE);
}

struct experiment {
    double true_ratio;
    double at_most;
    int runs;
};

/* The looks that the runner takes, on arms with 40% noise. */
static enum fl_verdict simulate(GRand *random, struct experiment experiment)
{
    enum fl_verdict verdict = FL_INCONCLUSIVE;
    double top[MAX_TRIALS];
    double bottom[MAX_TRIALS];

    for (int rounds = 1; rounds <= MAX_TRIALS && verdict == FL_INCONCLUSIVE; rounds++) {
        top[rounds - 1] = experiment.true_ratio * log_normal(random, 0.4);
        bottom[rounds - 1] = log_normal(random, 0.4);
        if (rounds < TRIALS)
            continue;
        struct fl_ratio ratio = fl_stats_ratio((struct fl_sample){top, (size_t)rounds},
                                               (struct fl_sample){bottom, (size_t)rounds},
                                               fl_stats_level(rounds, TRIALS));
        verdict = fl_judge_interval(ratio.low, ratio.high, NAN, experiment.at_most);
    }
    return verdict;
}

static void assert_percentages(struct experiment experiment, double met_min, double met_max,
                               double not_met_max)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    double percent[FL_ABORTED] = {0};

    for (int run = 0; run < experiment.runs; run++)
        percent[simulate(random, experiment)] += 100.0 / experiment.runs;
    print_message("# ratio %g, at_most %g, %d to %d trials, %d runs: %.1f%% met, %.1f%% not_met\n",
                  experiment.true_ratio, experiment.at_most, TRIALS, MAX_TRIALS, experiment.runs,
                  percent[FL_MET], percent[FL_NOT_MET]);
    assert_true(percent[FL_MET] >= met_min && percent[FL_MET] <= met_max);
    assert_true(percent[FL_NOT_MET] <= not_met_max);
}

TEST(at_the_bound_each_wrong_verdict_stays_under_5_percent)
{
    assert_percentages((struct experiment){1.5, 1.5, 10000}, 3, 5, 5);
}

/* An interval clears the true ratio exactly when U is at most the critical value, so count U. */
TEST(that_holds_with_many_more_looks)
{
    enum {
        RUNS = 20000,
        LAST_LOOK = 200
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int64_t critical[LAST_LOOK + 1];
    int wrong = 0;

    for (int n = TRIALS; n <= LAST_LOOK; n++)
        critical[n] = fl_stats_critical_u(n, n, fl_stats_level(n, TRIALS));
    for (int run = 0; run < RUNS; run++) {
        guint32 top[LAST_LOOK + 1];
        guint32 bottom[LAST_LOOK + 1];
        int64_t u = 0;
        for (int64_t n = 1; n <= LAST_LOOK; n++) {
            top[n] = g_rand_int(random);
            bottom[n] = g_rand_int(random);
            u += top[n] > bottom[n];
            for (int i = 1; i < n; i++)
                u += (top[n] > bottom[i]) + (top[i] > bottom[n]);
            if (n >= TRIALS && MIN(u, n * n - u) <= critical[n]) {
                wrong++;
                break;
            }
        }
    }
    /* The two verdicts are mirror images, so each has half. */
    print_message("# 5 to %d trials, %d runs: %.2f%% each\n", LAST_LOOK, RUNS, 50.0 * wrong / RUNS);
    assert_in_range(wrong / 2, RUNS * 3 / 100, RUNS * 5 / 100);
}

TEST(a_factor_of_two_from_the_bound_is_nearly_always_met)
{
    assert_percentages((struct experiment){1, 2, 2000}, 99, 100.001, 0);
}

TEST(fishers_tail_matches_counted_tables)
{
    static const struct {
        struct fl_share before;
        struct fl_share after;
        double chance;
    } tables[] = {
        {{1, 4}, {3, 4}, 17.0 / 70},
        {{0, 5}, {5, 5}, 1.0 / 252},
        {{1, 20}, {2, 20}, 0.5},
        {{0, 3}, {2, 7}, 21.0 / 45},
        {{9, 9}, {0, 4}, 1},
        {{0, 0}, {3, 5}, 1},
        {{1, 20}, {20, 20}, 20.0 / 131282408400},
    };

    EACH_INDEX (i, tables)
        assert_near(fl_stats_chance_of_rise(tables[i].before, tables[i].after), tables[i].chance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critical_values_match_published_tables),
        cmocka_unit_test(critical_values_match_the_recurrence),
        cmocka_unit_test(ratios_match_a_sorted_list_of_all_pairs),
        cmocka_unit_test(bounds_are_inclusive_and_make_a_band),
        cmocka_unit_test(at_the_bound_each_wrong_verdict_stays_under_5_percent),
        cmocka_unit_test(that_holds_with_many_more_looks),
        cmocka_unit_test(a_factor_of_two_from_the_bound_is_nearly_always_met),
        cmocka_unit_test(fishers_tail_matches_counted_tables),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
