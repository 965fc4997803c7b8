#include "containers/limits.h"
#include "containers/node.h"
#include "tests/unit/testing.h"

TEST(requests_become_shares_and_weights_as_in_kubernetes)
{
    /* Millicores, shares, and the weight by runc's linear and quadratic formulas. */
    static const int64_t rows[][4] = {
        {0, 2, 1, 1},
        {1, 2, 1, 1},
        {100, 102, 4, 17},
        {500, 512, 20, 59},
        {999, 1022, 39, 100},
        {1000, 1024, 39, 100},
        {1001, 1025, 40, 101},
        {2000, 2048, 79, 174},
        {2550, 2611, 100, 211},
        {4000, 4096, 157, 303},
        {999000, 262144, 10000, 10000},
    };

    EACH_INDEX (i, rows) {
        assert_int_equal(fl_cpu_shares(rows[i][0]), rows[i][1]);
        assert_int_equal(fl_cpu_weight(rows[i][1], FL_WEIGHT_LINEAR), rows[i][2]);
        assert_int_equal(fl_cpu_weight(rows[i][1], FL_WEIGHT_QUADRATIC), rows[i][3]);
    }
}

TEST(only_narrow_bands_of_requests_give_the_default_weight)
{
    for (int64_t milli = 0; milli < 5000; milli++) {
        int64_t shares = fl_cpu_shares(milli);
        assert_int_equal(fl_cpu_weight(shares, FL_WEIGHT_QUADRATIC) == 100,
                         milli >= 989 && milli <= 1000);
        assert_int_equal(fl_cpu_weight(shares, FL_WEIGHT_LINEAR) == 100,
                         milli >= 2538 && milli <= 2562);
    }
}

static void assert_setting(struct fl_limits limits, int version, const char *file,
                           const char *expected)
{
    g_autoptr(GArray) settings = fl_limits_settings(&limits, version);
    const char *value = "absent";

    for (guint i = 0; i < settings->len; i++)
        if (g_str_equal(g_array_index(settings, struct fl_setting, i).file, file))
            value = g_array_index(settings, struct fl_setting, i).value;
    assert_string_equal(value, expected);
}

TEST(quotas_have_a_floor_and_no_limit_is_no_quota)
{
    assert_setting((struct fl_limits){.cpu_limit_milli = 1}, 1, "cpu.cfs_quota_us", "1000");
    assert_setting((struct fl_limits){.cpu_limit_milli = 1500}, 2, "cpu.max", "150000 100000");
    assert_setting((struct fl_limits){0}, 1, "cpu.cfs_quota_us", "absent");
    assert_setting((struct fl_limits){0}, 2, "cpu.max", "max 100000");
    assert_setting((struct fl_limits){0}, 1, "cpu.shares", "2");
}

TEST(a_node_is_faked_only_when_it_is_larger)
{
    cpu_set_t real;

    CPU_ZERO(&real);
    for (int cpu = 4; cpu < 8; cpu++)
        CPU_SET(cpu, &real);
    struct fl_node larger = fl_node_plan(36, false, &real, 8);
    struct fl_node smaller = fl_node_plan(2, false, &real, 8);
    struct fl_node pinned = fl_node_plan(36, true, &real, 8);

    assert_true(larger.fakes_affinity && !larger.needs_cpuset);
    assert_int_equal(CPU_COUNT(&larger.affinity), 36);
    assert_true(!smaller.fakes_affinity && smaller.needs_cpuset && !smaller.online_cpus);
    assert_true(CPU_COUNT(&smaller.affinity) == 2 && CPU_ISSET(4, &smaller.affinity));
    assert_true(!pinned.fakes_affinity && pinned.online_cpus == 36);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_become_shares_and_weights_as_in_kubernetes),
        cmocka_unit_test(only_narrow_bands_of_requests_give_the_default_weight),
        cmocka_unit_test(quotas_have_a_floor_and_no_limit_is_no_quota),
        cmocka_unit_test(a_node_is_faked_only_when_it_is_larger),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
