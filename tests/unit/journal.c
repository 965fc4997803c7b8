#include "containers/journal.h"
#include "tests/unit/testing.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

struct change {
    char *path;
    struct fl_journal_mark before;
};

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A limit on the file's size tears a line as a full disk does. */
static void tear_a_line(fl_journal *journal, const char *path, int room_bytes)
{
    struct rlimit usual;

    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)(fl_journal_end(journal).bytes + room_bytes),
                                             usual.rlim_max});
    bool is_recorded = fl_journal_record(journal, FL_CHANGE_PATH, path, NULL, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(is_recorded);
}

static void rewind_to(fl_journal *journal, GArray *changes, guint kept, GPtrArray *leftovers)
{
    const struct change *each = (const void *)changes->data;

    assert_true(fl_journal_rewind(journal, each[kept].before, leftovers));
    for (guint i = 0; i < changes->len; i++)
        assert_int_equal(exists(each[i].path), i < kept);
    for (guint i = kept; i < changes->len; i++)
        g_free(each[i].path);
    g_array_set_size(changes, kept);
}

TEST(whatever_is_torn_or_rewound_the_journal_undoes_just_what_it_still_holds)
{
    g_autofree char *folder = g_dir_make_tmp("fl-journal-XXXXXX", NULL);
    g_autofree char *spared = g_build_filename(folder, "faultlab-whose-line-is-always-torn", NULL);
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(struct change));
    g_autoptr(GRand) random = g_rand_new_with_seed(9);

    g_setenv("FAULTLAB_STATE_DIR", folder, true);
    signal(SIGXFSZ, SIG_IGN);
    assert_true(g_file_set_contents(spared, "", 0, NULL));
    fl_journal *journal = fl_journal_create("faultlab-test", NULL);
    for (int step = 0; step < 300 || changes->len == 0; step++) {
        int choice = g_rand_int_range(random, 0, 5);
        if (choice == 0) {
            tear_a_line(journal, spared, g_rand_int_range(random, 0, (int)strlen(spared) + 26));
        } else if (choice == 1 && changes->len) {
            rewind_to(journal, changes, g_rand_int_range(random, 0, (int)changes->len), leftovers);
        } else {
            struct change made = {g_strdup_printf("%s/faultlab-%d", folder, step),
                                  fl_journal_end(journal)};
            assert_true(fl_journal_record(journal, FL_CHANGE_PATH, made.path, NULL, NULL));
            assert_int_equal(symlink(".", made.path), 0);
            g_array_append_val(changes, made);
        }
    }
    fl_journal_free(journal);
    fl_journal_undo_abandoned(folder, &(struct fl_cleanup){.leftovers = leftovers});
    for (guint i = 0; i < changes->len; i++)
        g_free(g_array_index(changes, struct change, i).path);
    assert_int_equal(leftovers->len, 0);
    assert_int_equal(unlink(spared), 0);
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_is_torn_or_rewound_the_journal_undoes_just_what_it_still_holds),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
