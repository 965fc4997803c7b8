/* Seeded comparisons, paced and judged by the code that `faultlab compare` uses. */
#include "core/compare/metrics.h"
#include "core/compare/pacing.h"
#include "tests/unit/testing.h"

enum {
    METRICS = 30,
    TRIALS = 5,
    MAX_TRIALS = 20,
};

static const double DRIFT_MAX = 0.05;

struct experiment {
    double slowdown; /* Of the first metric alone. */
    double noise;
    const char *const *gated;
};

struct tally {
    double percent[FL_ABORTED];
    double rounds;
    int most_looks;
};

static cJSON *new_entry(void)
{
    cJSON *entry = cJSON_Parse("{\"name\": \"simulated\", \"verdict\": \"met\", \"metrics\": {},"
                               " \"arms\": {\"baseline\": {\"trials\": []}}}");

    for (int i = 0; i < METRICS; i++) {
        g_autofree char *name = g_strdup_printf("%d_time", i);
        fl_json_put_text(fl_json_ensure_object(fl_json_get(entry, "metrics"), name), "better",
                         "lower");
    }
    return entry;
}

static void add_trial(cJSON *entry, GRand *random, double noise, double pace, double slowdown)
{
    cJSON *trial = fl_json_append_object(fl_json_follow(entry, "arms.baseline.trials"));
    cJSON *values = cJSON_AddObjectToObject(trial, "metrics");

    fl_json_put_text(trial, "status", "ok");
    FL_JSON_EACH (metric, fl_json_get(entry, "metrics"))
        cJSON_AddNumberToObject(values, metric->string,
                                (values->child ? 1 : 1 + slowdown) * pace *
                                    log_normal(random, noise));
}

/* The host gets steadily slower or faster, trial by trial, and each round's order is random. */
static enum fl_verdict simulate(GRand *random, struct experiment experiment,
                                struct fl_pacing *pacing)
{
    g_autoptr(cJSON) old = new_entry();
    g_autoptr(cJSON) new = new_entry();
    g_autoptr(cJSON) changes = cJSON_CreateArray();
    struct fl_pair pair = {old, new, &(struct fl_gate){experiment.gated, 1}};
    double drift = g_rand_double_range(random, -DRIFT_MAX, DRIFT_MAX);
    enum fl_verdict verdict = FL_MET;

    for (int last = TRIALS; pacing->rounds < last;) {
        int place_of_new = g_rand_int_range(random, 0, 2);
        for (int place = 0; place < 2; place++)
            add_trial(place == place_of_new ? new : old, random, experiment.noise,
                      1 + drift * (2 * pacing->rounds + place) / (2 * MAX_TRIALS - 1),
                      place == place_of_new ? experiment.slowdown : 0);
        if (++pacing->rounds == last)
            last = fl_pacing_next(pacing, &pair);
    }
    assert_true(fl_pair_compare(&pair, changes));
    FL_JSON_EACH (change, changes)
        verdict = fl_verdict_worse(verdict, fl_change_effect(change));
    return verdict;
}

/* FAULTLAB_SIMULATIONS sets the runs of every experiment, as for the figures in the manual. */
static struct tally run(struct experiment experiment, int runs)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    struct tally tally = {0};

    if (g_getenv("FAULTLAB_SIMULATIONS"))
        runs = (int)g_ascii_strtoll(g_getenv("FAULTLAB_SIMULATIONS"), NULL, 10);
    assert_true(runs > 0);
    for (int i = 0; i < runs; i++) {
        struct fl_pacing pacing = {.max_rounds = MAX_TRIALS};
        tally.percent[simulate(random, experiment, &pacing)] += 100.0 / runs;
        tally.rounds += (double)pacing.rounds / runs;
        tally.most_looks = MAX(tally.most_looks, pacing.looks);
        cJSON_Delete(pacing.open);
    }
    print_message("# %g%% slower, %g%% noise, %s, %d runs: exit 1 in %.2f%%, 3 in %.2f%%, %.1f "
                  "rounds\n",
                  experiment.slowdown * 100, experiment.noise * 100,
                  experiment.gated ? "one metric gated" : "no --gate", runs,
                  tally.percent[FL_NOT_MET], tally.percent[FL_INCONCLUSIVE], tally.rounds);
    assert_in_range(tally.most_looks, 0, FL_COMPARE_LOOKS);
    return tally;
}

TEST(identical_sides_exit_non_zero_in_at_most_1_percent)
{
    static const double noises[] = {0.05, 0.15, 0.4};

    EACH_INDEX (i, noises)
        assert_true(run((struct experiment){.noise = noises[i]}, 100).percent[FL_MET] > 98.999);
}

TEST(a_20_percent_slowdown_under_5_percent_noise_fails_in_at_least_95_percent)
{
    assert_true(run((struct experiment){0.2, 0.05, NULL}, 100).percent[FL_NOT_MET] >= 95);
}

TEST(under_more_noise_a_gated_metric_keeps_the_slowdown_from_passing)
{
    static const double noises[] = {0.15, 0.4};

    EACH_INDEX (i, noises) {
        struct tally all = run((struct experiment){0.2, noises[i], NULL}, 20);
        struct tally one =
            run((struct experiment){0.2, noises[i], (const char *[]){"0_time", NULL}}, 20);
        assert_true(one.percent[FL_NOT_MET] >= all.percent[FL_NOT_MET]);
        assert_true(one.percent[FL_MET] < 1);
    }
}

TEST(quiet_metrics_stop_at_the_first_round_that_can_decide)
{
    struct tally tally = run((struct experiment){.noise = 0.001}, 10);

    assert_near(tally.percent[FL_MET], 100.0);
    assert_near(tally.rounds, 9.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_sides_exit_non_zero_in_at_most_1_percent),
        cmocka_unit_test(a_20_percent_slowdown_under_5_percent_noise_fails_in_at_least_95_percent),
        cmocka_unit_test(under_more_noise_a_gated_metric_keeps_the_slowdown_from_passing),
        cmocka_unit_test(quiet_metrics_stop_at_the_first_round_that_can_decide),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
