/* Each target accepts its seeds, and survives each input that once broke it. */
#include "lib/io.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/testing.h"

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

static bool accepts_quietly(const struct fuzz_target *target, const char *path)
{
    g_autoptr(GString) input = fl_read_regular(path, FL_MIB, NULL);
    fl_auto_close int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    fl_auto_close int shown = dup(STDOUT_FILENO);

    assert_non_null(input);
    dup2(nowhere, STDOUT_FILENO);
    bool is_accepted = target->accepts(input);
    dup2(shown, STDOUT_FILENO);
    return is_accepted;
}

static void replay(const struct fuzz_target *target, const char *pattern, bool are_seeds)
{
    glob_t found;

    assert_that(glob(pattern, 0, NULL, &found) == 0 || !are_seeds, "%s has no files", pattern);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_that(accepts_quietly(target, found.gl_pathv[i]) || !are_seeds, "%s refuses %s",
                    target->name, found.gl_pathv[i]);
    globfree(&found);
}

TEST(each_target_accepts_its_seeds)
{
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++)
        for (const char *const *pattern = target->seeds; *pattern; pattern++)
            replay(target, *pattern, true);
}

/* The targets' own assertions and the sanitizers end the process if one does not. */
TEST(each_target_survives_its_findings)
{
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++) {
        g_autofree char *pattern = g_strconcat("tests/fuzz/findings/", target->name, "/*", NULL);
        replay(target, pattern, false);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_target_accepts_its_seeds),
        cmocka_unit_test(each_target_survives_its_findings),
    };

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    fuzz_set_up();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
