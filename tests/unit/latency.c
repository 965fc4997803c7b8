#include "plugins/kit/recent.h"
#include "tests/unit/testing.h"

enum {
    SAMPLES_MAX = 1000
};

/* Spread evenly over the orders of magnitude from 1 µs to a day. */
static double random_seconds(GRand *random)
{
    return exp(g_rand_double_range(random, log(1e-6), log(24 * 3600)));
}

TEST(quantiles_are_at_most_one_percent_above_the_exact_ones)
{
    static const int percents[] = {0, 1, 50, 90, 99, 100};
    g_autoptr(GRand) random = g_rand_new_with_seed(22);

    for (int round = 0; round < 200; round++) {
        int count = g_rand_int_range(random, 1, SAMPLES_MAX);
        struct fl_histogram halves[2] = {0};
        double sorted[SAMPLES_MAX] = {0};
        for (int i = 0; i < count; i++) {
            double seconds = random_seconds(random);
            int place = i;
            for (; place > 0 && sorted[place - 1] > seconds; place--)
                sorted[place] = sorted[place - 1];
            sorted[place] = seconds;
            fl_histogram_add(&halves[g_rand_boolean(random)], seconds);
        }
        fl_histogram_merge(&halves[0], &halves[1]);
        EACH_INDEX (i, percents) {
            double exact = sorted[MAX((percents[i] * count + 99) / 100, 1) - 1];
            double estimate = fl_histogram_quantile(&halves[0], percents[i] / 100.0);
            assert_that(estimate >= exact && estimate <= exact * 1.01,
                        "p%d of %d samples is %g, not %g", percents[i], count, estimate, exact);
        }
        assert_near(fl_histogram_quantile(&halves[0], 1), sorted[count - 1]);
    }
}

TEST(a_histogram_takes_durations_beyond_its_range)
{
    struct fl_histogram histogram = {0};

    assert_true(isnan(fl_histogram_quantile(&histogram, 0.5)));
    fl_histogram_add(&histogram, 0);
    assert_near(fl_histogram_quantile(&histogram, 0.5), 0.0);
    fl_histogram_add(&histogram, 1e9);
    assert_near(fl_histogram_quantile(&histogram, 0.5), 1e-6);
    assert_near(fl_histogram_quantile(&histogram, 0.99), 1e9);
}

TEST(failures_raise_latency_but_never_lower_it)
{
    struct fl_tally tally = {0};

    for (int i = 0; i < 200; i++)
        fl_tally_add(&tally, FL_FATE_FAILED, 0.001);
    assert_true(isnan(fl_tally_latency(&tally, 0.5)));
    fl_tally_add(&tally, FL_FATE_SERVED, 2);
    assert_near(fl_tally_latency(&tally, 0.5), 2.0);
    fl_tally_add(&tally, FL_FATE_FAILED, 7);
    assert_near(fl_tally_latency(&tally, 1), 7.0);
}

TEST(an_overdue_request_has_latency_but_has_not_ended)
{
    struct fl_tally tally = {0};

    fl_tally_add(&tally, FL_FATE_OVERDUE, 3);
    assert_near(fl_tally_latency(&tally, 0.5), 3.0);
    assert_int_equal(fl_tally_ended(&tally), 0);
    fl_tally_add(&tally, FL_FATE_UNFINISHED, 10);
    fl_tally_add(&tally, FL_FATE_FAILED, 1);
    fl_tally_add(&tally, FL_FATE_SERVED, 1);
    assert_int_equal(fl_tally_ended(&tally), 3);
    assert_int_equal(fl_tally_errors(&tally), 2);
}

TEST(the_window_agrees_with_a_list_of_every_request)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(23);
    g_autofree struct fl_recent *recent = g_new0(struct fl_recent, 1);
    struct {
        int at_millis;
        bool has_failed;
        double seconds;
    } ended[SAMPLES_MAX];
    struct fl_tally sum;
    int millis = 0;

    for (int count = 1; count <= SAMPLES_MAX; count++) {
        typeof(*ended) *last = &ended[count - 1];
        *last = (typeof(*ended)){millis, g_rand_boolean(random), random_seconds(random)};
        fl_recent_add(recent, millis / 1000.0, last->has_failed ? FL_FATE_FAILED : FL_FATE_SERVED,
                      last->seconds);
        millis += g_rand_int_range(random, 0, count % 50 ? 60 : 3000);
        fl_recent_sum(recent, millis / 1000.0, &sum);

        int requests = 0;
        int errors = 0;
        double longest = 0;
        for (int i = count - 1; i >= 0 && ended[i].at_millis >= millis / 100 * 100 - 1000; i--) {
            requests++;
            errors += ended[i].has_failed;
            longest = fmax(longest, ended[i].seconds);
        }
        assert_int_equal(fl_tally_ended(&sum), requests);
        assert_int_equal(fl_tally_errors(&sum), errors);
        assert_near(sum.all.max_seconds, longest);
    }
}

TEST(slices_follow_one_another_for_a_day)
{
    double time = 0;

    for (int slice = 1; slice <= 24 * 3600 * FL_RECENT_SLICES_PER_SECOND; slice++) {
        time = fl_recent_next_slice(time);
        assert_near(time, slice / 10.0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_at_most_one_percent_above_the_exact_ones),
        cmocka_unit_test(a_histogram_takes_durations_beyond_its_range),
        cmocka_unit_test(failures_raise_latency_but_never_lower_it),
        cmocka_unit_test(an_overdue_request_has_latency_but_has_not_ended),
        cmocka_unit_test(the_window_agrees_with_a_list_of_every_request),
        cmocka_unit_test(slices_follow_one_another_for_a_day),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
