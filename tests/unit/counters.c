#include "lib/jvm/counters.h"

#include "tests/unit/testing.h"

enum {
    PROLOGUE_BYTES = 32,
    OVERFLOW_OFFSET = 12,
};

static void append_words(GString *file, const guint32 *words, size_t count)
{
    g_string_append_len(file, (const char *)words, (gssize)(count * sizeof *words));
}

static void append_counter(GString *file, const char *name, gint64 value)
{
    char padded[44] = {0};

    g_strlcpy(padded, name, sizeof padded);
    append_words(file, (guint32[]){72, 20, 0}, 3);
    g_string_append_len(file, "J\0\0\0", 4);
    append_words(file, (guint32[]){64}, 1);
    g_string_append_len(file, padded, sizeof padded);
    g_string_append_len(file, (const char *)&value, sizeof value);
}

static GString *sample_file(void)
{
    GString *file = g_string_new_len("\xca\xfe\xc0\xc0\x01\x02\x00\x01", 8);

    append_words(file, (guint32[]){0, 0, 0, 0, PROLOGUE_BYTES, 2}, 6);
    append_counter(file, "sun.zip.zipFiles.more", 7);
    append_counter(file, "sun.zip.zipFiles", 5000000000);
    return file;
}

TEST(a_counter_is_found_by_its_whole_name)
{
    g_autoptr(GString) file = sample_file();
    gint64 value = 0;

    assert_int_equal(fl_jvm_counter(file->str, file->len, "sun.zip.zipFiles", &value),
                     FL_COUNTER_FOUND);
    assert_int_equal(value, 5000000000);
    assert_int_equal(fl_jvm_counter(file->str, file->len, "sun.zip", &value), FL_COUNTER_ABSENT);
}

TEST(a_file_that_overflowed_cannot_show_that_a_counter_is_absent)
{
    g_autoptr(GString) file = sample_file();
    gint64 value;

    file->str[OVERFLOW_OFFSET] = 1;
    assert_int_equal(fl_jvm_counter(file->str, file->len, "other", &value), FL_COUNTERS_UNREADABLE);
}

TEST(every_cut_is_unreadable)
{
    g_autoptr(GString) file = sample_file();
    gint64 value;

    for (size_t size = 0; size < file->len; size++) {
        g_autofree char *cut = g_memdup2(file->str, size);
        assert_int_equal(fl_jvm_counter(cut, size, "sun.zip.zipFiles", &value),
                         FL_COUNTERS_UNREADABLE);
    }
}

/* The sanitized build is what notices a read outside the file. */
TEST(damage_sets_no_value_unless_it_is_found)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) file = sample_file();

    for (int round = 0; round < 20000; round++) {
        g_autofree char *damaged = g_memdup2(file->str, file->len);
        gint64 value = -1;
        for (int i = 0; i < 3; i++)
            damaged[g_rand_int_range(random, 0, (int)file->len)] = (char)g_rand_int(random);
        assert_true(fl_jvm_counter(damaged, file->len, "sun.zip.zipFiles", &value) ==
                        FL_COUNTER_FOUND ||
                    value == -1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_counter_is_found_by_its_whole_name),
        cmocka_unit_test(a_file_that_overflowed_cannot_show_that_a_counter_is_absent),
        cmocka_unit_test(every_cut_is_unreadable),
        cmocka_unit_test(damage_sets_no_value_unless_it_is_found),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
