/* What is made of a workload's output: its metric lines, and its secrets. */
#include "lib/secrets.h"
#include "plugins/kit/metric_lines.h"
#include "tests/unit/testing.h"

static void record(const char *name, const char *value, void *recorded)
{
    g_string_append_printf(recorded, "%s=%s;", name, value);
}

TEST(metric_lines_mean_the_same_however_they_are_saved)
{
    static const char *const endings[] = {"\n", "\r\n", "\r", " \n\n", "\n# remark\n"};
    static const char *const gaps[] = {" ", "\t", "   "};
    g_autoptr(GRand) random = g_rand_new_with_seed(9);

    for (int i = 0; i < 1000; i++) {
        g_autoptr(GString) text = g_string_new(i % 2 ? "\xEF\xBB\xBF" : "");
        g_autoptr(GString) expected = g_string_new(NULL);
        g_autoptr(GString) actual = g_string_new(NULL);
        for (int line = 0; line < i % 7; line++) {
            g_autofree char *word = random_text(random, "ab1 #", 5);
            g_string_append_printf(text, "%sm%d%s<%s>",
                                   endings[g_rand_int_range(random, 0, G_N_ELEMENTS(endings))],
                                   line, gaps[g_rand_int_range(random, 0, 3)], word);
            g_string_append_printf(expected, "m%d=<%s>;", line, word);
        }
        assert_true(fl_metric_lines_parse(text, "source", record, actual, NULL));
        assert_string_equal(actual->str, expected->str);
    }
}

TEST(a_bad_metric_line_is_named)
{
    g_autoptr(GString) text = g_string_new("\r\n\r\np99=1\r\n");
    GError *error = NULL;

    assert_refused(fl_metric_lines_parse(text, "source", record, NULL, &error), &error,
                   "source, line 3");
}

TEST(a_secret_is_masked_wherever_reads_split_it)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    g_autoptr(GPtrArray) secrets = g_ptr_array_new_with_free_func(g_free);

    fl_secrets_add(secrets, "abab");
    fl_secrets_add(secrets, "ababba");
    for (int i = 0; i < 3000; i++) {
        g_autofree char *text = random_text(random, "aabb ", 40);
        g_autofree char *at_once = fl_secrets_mask(secrets, text);
        g_autoptr(GString) pending = g_string_new(NULL);
        g_autoptr(GString) masked = g_string_new(NULL);
        for (const char *at = text; *at; at++) {
            g_string_append_c(pending, *at);
            if (g_rand_boolean(random))
                fl_secrets_mask_stream(secrets, pending, masked, false);
        }
        fl_secrets_mask_stream(secrets, pending, masked, true);
        assert_string_equal(masked->str, at_once);
        assert_null(strstr(at_once, "abab"));
        assert_true(strstr(text, "abab") || g_str_equal(text, at_once));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metric_lines_mean_the_same_however_they_are_saved),
        cmocka_unit_test(a_bad_metric_line_is_named),
        cmocka_unit_test(a_secret_is_masked_wherever_reads_split_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
