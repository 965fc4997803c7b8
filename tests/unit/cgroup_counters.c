/* The kernel's counters, read from folders of files that are laid out as cgroups are. */
#include "containers/counters.h"
#include "containers/undo.h"
#include "tests/unit/testing.h"

static char *top;

static void put(const char *path, const char *text)
{
    g_autofree char *file = g_build_filename(top, path, NULL);
    g_autofree char *folder = g_path_get_dirname(file);

    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents(file, text, -1, NULL));
}

static fl_cgroup cgroup_of(int version)
{
    return (fl_cgroup){.version = version,
                       .folders = {[FL_CPU] = top, [FL_MEMORY] = top, [FL_PIDS] = top}};
}

static int make_top(G_GNUC_UNUSED void **state)
{
    top = g_dir_make_tmp("counters-XXXXXX", NULL);
    return !top;
}

static int remove_top(G_GNUC_UNUSED void **state)
{
    g_autofree char *folder = top;

    return !fl_undo_path(folder, NULL);
}

TEST(memory_in_use_has_the_shared_pages_and_not_the_cache)
{
    fl_cgroup v1 = cgroup_of(1);
    fl_cgroup v2 = cgroup_of(2);

    put("memory.stat",
        "cache 900\nrss 1\nshmem 2\ntotal_cache 900\ntotal_rss 10\ntotal_shmem 200\n");
    assert_near(fl_counters_anon_bytes(&v1), 210.0);
    put("memory.stat", "anon 10\nfile 900\nshmem 200\nanon_thp 4\nshmem_thp 8\n");
    assert_near(fl_counters_anon_bytes(&v2), 210.0);
}

TEST(a_volume_and_the_disks_beneath_it_count_once)
{
    put("253:0/slaves/sda", "");
    put("253:1/slaves/dm-0", "");
    assert_near(fl_counters_sum_devices("253:1 Read 50\n253:1 Write 7\n253:0 Read 50\n8:0 Read 50\n"
                                        "8:16 Read 3\nTotal 160",
                                        "Read ", top),
                53.0);
    /* Some layers pass their requests on uncounted. */
    assert_near(fl_counters_sum_devices("253:0 rbytes=50 wbytes=1", "rbytes=", top), 50.0);
    assert_true(isnan(fl_counters_sum_devices("Total 0", "Read ", top)));
}

TEST(a_kill_at_the_own_limit_is_told_without_a_count_of_failures)
{
    fl_cgroup cgroup = cgroup_of(1);

    put("memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 1\n");
    put("memory.failcnt", "0");
    put("memory.memsw.failcnt", "0");
    put("memory.memsw.limit_in_bytes", "67108864");
    put("memory.memsw.max_usage_in_bytes", "67108864");
    assert_false(fl_counters_was_killed_from_above(&cgroup));
    put("memory.memsw.max_usage_in_bytes", "33554432");
    assert_true(fl_counters_was_killed_from_above(&cgroup));
}

TEST(a_childs_refused_forks_count_once_on_old_and_new_kernels)
{
    fl_cgroup cgroup = cgroup_of(2);

    put("pids.events", "max 0");
    put("child/pids.events", "max 3");
    assert_near(fl_counters_of_tree(&cgroup, "pids_refused"), 3.0);
    put("pids.events", "max 3");
    put("pids.events.local", "max 0");
    assert_near(fl_counters_of_tree(&cgroup, "pids_refused"), 3.0);
}

TEST(a_pod_is_as_throttled_as_its_worst_container)
{
    fl_cgroup cgroup = cgroup_of(2);

    put("cpu.stat", "nr_periods 100\nnr_throttled 90\n");
    put("app/cpu.stat", "nr_periods 100\nnr_throttled 0\n");
    g_autoptr(GHashTable) before = fl_counters_take_periods(&cgroup);
    put("cpu.stat", "nr_periods 110\nnr_throttled 90\n");
    put("app/cpu.stat", "nr_periods 110\nnr_throttled 8\n");
    g_autoptr(GHashTable) after = fl_counters_take_periods(&cgroup);
    assert_near(fl_counters_throttled_share(before, after), 0.8);
    assert_near(fl_counters_throttled_share(after, after), 0.0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_top, remove_top)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(memory_in_use_has_the_shared_pages_and_not_the_cache),
        IN_FOLDER(a_volume_and_the_disks_beneath_it_count_once),
        IN_FOLDER(a_kill_at_the_own_limit_is_told_without_a_count_of_failures),
        IN_FOLDER(a_childs_refused_forks_count_once_on_old_and_new_kernels),
        IN_FOLDER(a_pod_is_as_throttled_as_its_worst_container),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
