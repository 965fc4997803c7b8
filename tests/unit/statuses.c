#include "lib/statuses.h"
#include "tests/unit/testing.h"

static int count_members(const struct fl_statuses *statuses)
{
    int count = 0;

    for (long status = -1; status <= 1000; status++)
        count += fl_statuses_have(statuses, status);
    return count;
}

TEST(statuses_classes_and_ranges_add_up)
{
    static const struct {
        const char *text;
        int count;
        long lowest;
        long highest;
    } sets[] = {
        {"200", 1, 200, 200},           {"2xx", 100, 200, 299},     {"5XX", 100, 500, 599},
        {"200-204, 404", 6, 200, 404},  {"100-599", 500, 100, 599}, {" 301 - 302 ", 2, 301, 302},
        {"2xx,204,3xx", 200, 200, 399},
    };
    struct fl_statuses statuses;

    EACH_INDEX (i, sets) {
        assert_true(fl_statuses_parse(sets[i].text, &statuses, NULL));
        assert_int_equal(count_members(&statuses), sets[i].count);
        assert_true(fl_statuses_have(&statuses, sets[i].lowest));
        assert_true(fl_statuses_have(&statuses, sets[i].highest));
    }
}

TEST(slips_are_refused_and_change_nothing)
{
    static const char *const slips[] = {"ok",      "99",      "600",     "2000",  "20x",
                                        "6xx",     "204-200", "200-600", "200,",  "-200",
                                        "2xx-3xx", "200 201", "200.5",   "2\xff", " "};
    struct fl_statuses statuses = {0};
    GError *error = NULL;

    EACH_INDEX (i, slips)
        assert_refused(fl_statuses_parse(slips[i], &statuses, &error), &error, "such as 200");
    assert_refused(fl_statuses_parse("", &statuses, &error), &error, "no status is given");
    assert_int_equal(count_members(&statuses), 0);
}

TEST(any_text_gives_some_statuses_or_an_error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(21);
    int accepted = 0;

    for (int i = 0; i < 5000; i++) {
        g_autofree char *text = random_text(random, "0225569x-, ", 7);
        g_autoptr(GError) error = NULL;
        struct fl_statuses statuses = {0};
        bool is_accepted = fl_statuses_parse(text, &statuses, &error);
        assert_int_equal(is_accepted, error == NULL);
        assert_int_equal(is_accepted, count_members(&statuses) > 0);
        accepted += is_accepted;
    }
    assert_true(accepted > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statuses_classes_and_ranges_add_up),
        cmocka_unit_test(slips_are_refused_and_change_nothing),
        cmocka_unit_test(any_text_gives_some_statuses_or_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
