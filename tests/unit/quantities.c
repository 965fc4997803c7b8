#include "lib/cpulist.h"
#include "lib/units.h"
#include "tests/unit/testing.h"

struct amount {
    const char *text;
    int64_t value;
};

typedef bool (*parser)(const char *text, int64_t *ret_value, GError **error);

static void assert_parses(parser parse, struct amount amount)
{
    int64_t value = -1;

    assert_that(parse(amount.text, &value, NULL) && value == amount.value, "%s is not %lld",
                amount.text, (long long)amount.value);
}

TEST(amounts_round_up_as_in_kubernetes)
{
    static const struct amount cpus[] = {
        {"1", 1000},   {"1.001", 1001}, {"999m", 999}, {"0.0001", 1},       {".5", 500},
        {"1e-1", 100}, {"1500u", 2},    {"1n", 1},     {" 2 cores ", 2000},
    };
    static const struct amount sizes[] = {
        {"1Gi", 1 << 30},
        {"1.5Mi", 3 << 19},
        {"1k", 1000},
        {"129e6", 129000000},
        {"0.1Ki", 103},
        {"1E", 1000000000000000000},
        {"1 gib", 1 << 30},
        {"1Ei", 1LL << 60},
        {"1.2Gi", 1288490189},
        {"1288490188800m", 1288490189},
        {"1153433600m", 1153434},
    };

    EACH_INDEX (i, cpus)
        assert_parses(fl_parse_cpu, cpus[i]);
    EACH_INDEX (i, sizes)
        assert_parses(fl_parse_bytes, sizes[i]);
}

TEST(slips_are_refused_with_a_suggestion)
{
    static const char *const sizes[][2] = {
        {"512m", "\"512Mi\"?"}, {"1K", "\"1Ki\""},    {"5MB", "\"5Mi\""},
        {"1g", "\"1Gi\""},      {"-1", "not a size"}, {"1,5Gi", "not a size"},
        {"", "not a size"},     {"8Ei", "too large"}, {"1048576m", "\"1048576Mi\"?"},
    };
    GError *error = NULL;
    int64_t value;

    EACH_INDEX (i, sizes)
        assert_refused(fl_parse_bytes(sizes[i][0], &value, &error), &error, sizes[i][1]);
    assert_refused(fl_parse_cpu("500M", &value, &error), &error, "\"500m\"?");
    assert_refused(fl_parse_cpu("1.2.3", &value, &error), &error, "not an amount of CPU");
}

TEST(every_spelling_of_an_amount_agrees)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int i = 0; i < 5000; i++) {
        int number = g_rand_int_range(random, 0, 1000000);
        g_autofree char *cores = g_strdup_printf("%d.%03d", number / 1000, number % 1000);
        g_autofree char *exponent = g_strdup_printf("%de-3", number);
        g_autofree char *decimal = g_strconcat(cores, "M", NULL);
        g_autofree char *binary = g_strconcat(cores, "Mi", NULL);
        assert_parses(fl_parse_cpu, (struct amount){cores, number});
        assert_parses(fl_parse_cpu, (struct amount){exponent, number});
        assert_parses(fl_parse_bytes, (struct amount){decimal, number * 1000LL});
        assert_parses(fl_parse_bytes, (struct amount){binary, (number * 1048576LL + 999) / 1000});
    }
}

TEST(any_text_gives_an_amount_or_an_error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (int i = 0; i < 20000; i++) {
        g_autofree char *text = random_text(random, "0199..eE+- mMiKGsh", i % 2 ? 5 : 30);
        g_autoptr(GError) size_error = NULL;
        g_autoptr(GError) duration_error = NULL;
        int64_t bytes = -1;
        double seconds = -1;
        bool is_size = fl_parse_bytes(text, &bytes, &size_error);
        bool is_duration = fl_parse_duration(text, &seconds, &duration_error);
        assert_that(is_size == (bytes >= 0) && is_size == !size_error, "%s", text);
        assert_that(is_duration == (seconds >= 0) && is_duration == !duration_error, "%s", text);
    }
}

TEST(durations_add_up_their_terms)
{
    static const struct {
        const char *text;
        double seconds;
    } durations[] = {{"250ms", 0.25}, {"1m30s", 90}, {"2 Min", 120}, {"1.5h", 5400}, {"7", 7}};
    GError *error = NULL;
    double seconds = NAN;

    EACH_INDEX (i, durations) {
        assert_true(fl_parse_duration(durations[i].text, &seconds, NULL));
        assert_near(seconds, durations[i].seconds);
    }
    assert_refused(fl_parse_duration("1m30", &seconds, &error), &error, "not a duration");
    assert_refused(fl_parse_duration("-1s", &seconds, &error), &error, "not a duration");
}

TEST(cpu_lists_survive_a_round_trip)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    GError *error = NULL;
    cpu_set_t set;
    cpu_set_t parsed;

    for (int i = 0; i < 500; i++) {
        CPU_ZERO(&set);
        for (int j = 0; j <= i; j++) {
            int cpu = g_rand_int_range(random, 0, CPU_SETSIZE);
            CPU_SET(cpu, &set);
        }
        g_autofree char *text = fl_cpulist_format(&set);
        assert_true(fl_cpulist_parse(text, &parsed, NULL) && CPU_EQUAL(&set, &parsed));
    }
    assert_true(fl_cpulist_parse("8, 0-2,3", &set, NULL));
    g_autofree char *canonical = fl_cpulist_format(&set);
    assert_string_equal(canonical, "0-3,8");
    assert_refused(fl_cpulist_parse("3-1", &set, &error), &error, "not a list of CPUs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_round_up_as_in_kubernetes),
        cmocka_unit_test(slips_are_refused_with_a_suggestion),
        cmocka_unit_test(every_spelling_of_an_amount_agrees),
        cmocka_unit_test(any_text_gives_an_amount_or_an_error),
        cmocka_unit_test(durations_add_up_their_terms),
        cmocka_unit_test(cpu_lists_survive_a_round_trip),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
