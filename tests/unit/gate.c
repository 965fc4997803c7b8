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

static enum fl_verdict verdict_on(const struct fl_pair *pair)
{
    g_autoptr(cJSON) changes = cJSON_CreateArray();
    enum fl_verdict verdict = FL_MET;

    assert_true(fl_pair_compare(pair, changes));
    FL_JSON_EACH (change, changes)
        verdict = fl_verdict_worse(verdict, fl_change_effect(change));
    return verdict;
}

/* The host gets steadily slower or faster, trial by trial, and each round's order is random. */
static enum fl_verdict simulate(GRand *random, struct experiment experiment,
                                struct fl_pacing *pacing)
{
    g_autoptr(cJSON) old = new_entry();
    g_autoptr(cJSON) new = new_entry();
    struct fl_pair pair = {old, new, &(struct fl_gate){experiment.gated, 1}};
    double drift = g_rand_double_range(random, -DRIFT_MAX, DRIFT_MAX);

    for (int last = TRIALS; pacing->rounds < last;) {
        int place_of_new = g_rand_int_range(random, 0, 2);
        for (int place = 0; place < 2; place++)
            add_trial(place == place_of_new ? new : old, random, experiment.noise,
                      1 + drift * (2 * pacing->rounds + place) / (2 * MAX_TRIALS - 1),
                      place == place_of_new ? experiment.slowdown : 0);
        if (++pacing->rounds == last)
            last = fl_pacing_next(pacing, &pair);
    }
    return verdict_on(&pair);
}

/* FAULTLAB_SIMULATIONS sets the runs of every experiment, as for the figures in the manual. */
static int count_runs(int usual)
{
    const char *setting = g_getenv("FAULTLAB_SIMULATIONS");
    int runs = setting ? (int)g_ascii_strtoll(setting, NULL, 10) : usual;

    assert_true(runs > 0);
    return runs;
}

static struct tally run(struct experiment experiment, int usual_runs)
{
    int runs = count_runs(usual_runs);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    struct tally tally = {0};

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

static void add_sporadic_trial(cJSON *entry, bool shows)
{
    cJSON *symptom = fl_json_first(fl_json_get(entry, "expectations"));

    fl_json_increase(symptom, "trials", 1);
    fl_json_increase(symptom, "failed_trials", !shows);
    fl_json_put_text(symptom, "verdict",
                     fl_json_number(symptom, "failed_trials", 0) > 0 ? "not_met" : "met");
}

static enum fl_verdict simulate_sporadic(GRand *random, double old_rate, double new_rate)
{
    g_autoptr(cJSON) old = cJSON_Parse(
        "{\"arms\": {\"a\": {\"trials\": [{\"status\": \"ok\"}]}}, \"expectations\": "
        "[{\"shows\": \"symptom\", \"metric\": \"hung\", \"arm\": \"a\", \"equals\": 1}]}");
    g_autoptr(cJSON) new = cJSON_Duplicate(old, true);
    struct fl_pair pair = {old, new, &(struct fl_gate){NULL, 1}};
    struct fl_pacing pacing = {.max_rounds = MAX_TRIALS};

    for (int last = TRIALS; pacing.rounds < last;) {
        add_sporadic_trial(old, g_rand_double(random) < old_rate);
        add_sporadic_trial(new, g_rand_double(random) < new_rate);
        if (++pacing.rounds == last)
            last = fl_pacing_next(&pacing, &pair);
    }
    cJSON_Delete(pacing.open);
    return verdict_on(&pair);
}

static double percent_passing(double old_rate, double new_rate)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int runs = count_runs(2000);
    int passes = 0;

    for (int i = 0; i < runs; i++)
        passes += simulate_sporadic(random, old_rate, new_rate) == FL_MET;
    print_message("# a symptom in %g%% and then %g%% of trials, %d runs: exit 0 in %.2f%%\n",
                  old_rate * 100, new_rate * 100, runs, 100.0 * passes / runs);
    return 100.0 * passes / runs;
}

TEST(identical_sides_with_a_sporadic_symptom_exit_0_in_at_least_99_percent)
{
    static const double rates[] = {0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9};

    EACH_INDEX (i, rates)
        assert_true(percent_passing(rates[i], rates[i]) >= 99);
}

TEST(a_rare_symptom_that_becomes_the_rule_passes_in_at_most_1_percent)
{
    assert_true(percent_passing(0.05, 1) <= 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_sides_exit_non_zero_in_at_most_1_percent),
        cmocka_unit_test(a_20_percent_slowdown_under_5_percent_noise_fails_in_at_least_95_percent),
        cmocka_unit_test(under_more_noise_a_gated_metric_keeps_the_slowdown_from_passing),
        cmocka_unit_test(quiet_metrics_stop_at_the_first_round_that_can_decide),
        cmocka_unit_test(identical_sides_with_a_sporadic_symptom_exit_0_in_at_least_99_percent),
        cmocka_unit_test(a_rare_symptom_that_becomes_the_rule_passes_in_at_most_1_percent),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
