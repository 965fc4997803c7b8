#include "plugins/kit/schedule.h"

#include "tests/unit/testing.h"

static const double MAX_LAG_SECONDS = 0.5;

/* A generator on a simulated clock. */
struct machine {
    double seconds_per_request;
    double first_pause;
    double pause_seconds;
    double pause_period;
};

static bool play(struct fl_schedule *schedule, struct machine machine, GError **error)
{
    double pause = machine.first_pause;
    double now = 0;

    while (isfinite(fl_schedule_next_due(schedule))) {
        now = fmax(now + machine.seconds_per_request, fl_schedule_next_due(schedule));
        if (now >= pause) {
            now = fmax(now, pause + machine.pause_seconds);
            pause += machine.pause_period;
        }
        if (!fl_schedule_take(schedule, now, error))
            return false;
    }
    return true;
}

TEST(the_count_is_rate_times_duration_rounded_up)
{
    static const double plans[][3] = {
        {100, 1.1, 110}, {100, 0.07, 7}, {0.01, 0.001, 1}, {2.5, 1, 3}, {1e6, 86400, 864e8}};

    EACH_INDEX (i, plans)
        assert_int_equal(fl_schedule_plan(plans[i][0], plans[i][1], 1).total, plans[i][2]);
}

TEST(one_pause_within_max_lag_never_loses_the_schedule)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(24);

    for (int i = 0; i < 1000; i++) {
        double rate = exp(g_rand_double_range(random, 0, log(2000)));
        double duration = g_rand_double_range(random, 0.01, 5);
        struct fl_schedule schedule = fl_schedule_plan(rate, duration, MAX_LAG_SECONDS);
        struct machine machine = {20e-6, g_rand_double_range(random, 0, duration),
                                  g_rand_double_range(random, 0, MAX_LAG_SECONDS), INFINITY};
        assert_that(play(&schedule, machine, NULL), "%g a second for %g s", rate, duration);
        assert_int_equal(schedule.sent, schedule.total);
    }
}

TEST(one_longer_pause_loses_even_a_long_schedule)
{
    struct fl_schedule schedule = fl_schedule_plan(100, 3600, MAX_LAG_SECONDS);
    GError *error = NULL;

    assert_refused(play(&schedule, (struct machine){0, 1800, 1, INFINITY}, &error), &error,
                   "fell 1 s behind where max_lag is 500 ms");
    assert_near(schedule.worst_lag_seconds, 1.0);
}

TEST(short_pauses_lose_the_schedule_only_if_they_keep_coming)
{
    struct fl_schedule rare = fl_schedule_plan(100, 60, MAX_LAG_SECONDS);
    struct fl_schedule frequent = rare;
    GError *error = NULL;

    assert_true(play(&rare, (struct machine){0, 1, 0.2, 10}, NULL));
    assert_refused(play(&frequent, (struct machine){0, 1, 0.2, 1}, &error), &error,
                   "over 50 ms late");
}

TEST(a_rate_beyond_the_generator_loses_the_schedule_before_max_lag)
{
    struct fl_schedule schedule = fl_schedule_plan(1000, 2, MAX_LAG_SECONDS);
    GError *error = NULL;

    assert_refused(play(&schedule, (struct machine){1.1e-3, INFINITY, 0, 0}, &error), &error,
                   "lower rate");
    assert_true(schedule.worst_lag_seconds < MAX_LAG_SECONDS);
}

TEST(a_schedule_that_is_cut_short_is_judged_by_what_was_sent)
{
    struct fl_schedule punctual = fl_schedule_plan(100, 3600, MAX_LAG_SECONDS);
    struct fl_schedule late = punctual;
    GError *error = NULL;

    for (int i = 0; i < 500; i++) {
        assert_true(fl_schedule_take(&punctual, i / 100.0, NULL));
        assert_true(fl_schedule_take(&late, i / 100.0 + 0.3, NULL));
    }
    assert_true(fl_schedule_cut(&punctual, 5, NULL));
    assert_true(isinf(fl_schedule_next_due(&punctual)));
    assert_refused(fl_schedule_cut(&late, 5.3, &error), &error, "500 of its first 500 requests");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_count_is_rate_times_duration_rounded_up),
        cmocka_unit_test(one_pause_within_max_lag_never_loses_the_schedule),
        cmocka_unit_test(one_longer_pause_loses_even_a_long_schedule),
        cmocka_unit_test(short_pauses_lose_the_schedule_only_if_they_keep_coming),
        cmocka_unit_test(a_rate_beyond_the_generator_loses_the_schedule_before_max_lag),
        cmocka_unit_test(a_schedule_that_is_cut_short_is_judged_by_what_was_sent),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
