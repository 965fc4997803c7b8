#include "containers/undo.h"

#include "containers/kernel_file.h"
#include "containers/throttle.h"
#include "lib/io.h"
#include "lib/process.h"
#include "lib/text.h"

#include <errno.h>
#include <fts.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A process that is being killed may first have gigabytes to free, or I/O to finish. */
static const double PATIENCE_SECONDS = 30;

enum {
    FIRST_PAUSE_USEC = 200,
    LONGEST_PAUSE_USEC = 20000,
    KILLS_PER_PASS = 256, /* Each holds a descriptor. */
    DEPTH_PER_PASS = 100,
};

static void kill_members(const char *folder)
{
    if (fl_write_kernel_file(folder, "cgroup.kill", "1"))
        return;

    /* A PID that is still listed after its pidfd was opened has not been reused in between. */
    g_auto(GStrv) before = fl_cgroup_members(folder);
    int pidfds[KILLS_PER_PASS];
    int count = 0;
    for (; count < KILLS_PER_PASS && before[count]; count++)
        pidfds[count] = fl_pidfd_open((pid_t)g_ascii_strtoll(before[count], NULL, 10));
    g_auto(GStrv) after = fl_cgroup_members(folder);
    for (int i = 0; i < count; i++) {
        if (pidfds[i] >= 0 && g_strv_contains((const char *const *)after, before[i]))
            fl_pidfd_signal(pidfds[i], SIGKILL);
        fl_close(&pidfds[i]);
    }
}

static void empty_by_killing(const char *folder)
{
    g_autoptr(GPtrArray) folders = fl_cgroup_list_tree(folder);

    for (guint i = 0; i < folders->len; i++) {
        fl_throttle_lift(folders->pdata[i]);
        kill_members(folders->pdata[i]);
    }
    for (guint i = folders->len - 1; i > 0; i--)
        rmdir(folders->pdata[i]);
}

static void empty_into_parent(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);

    fl_cgroup_move_members(folder, parent);
}

static bool remove_cgroup(const char *folder, void (*empty)(const char *folder), GError **error)
{
    double deadline = fl_now() + PATIENCE_SECONDS;

    for (gulong pause = 0; rmdir(folder) < 0 && errno != ENOENT;
         pause = CLAMP(pause * 2, FIRST_PAUSE_USEC, LONGEST_PAUSE_USEC)) {
        if (errno != EBUSY || fl_now() > deadline)
            return fl_fail_errno(error, "cannot remove the cgroup %s", folder);
        empty(folder);
        g_usleep(pause);
    }
    return true;
}

bool fl_undo_cgroup(const char *folder, GError **error)
{
    return remove_cgroup(folder, empty_by_killing, error);
}

bool fl_undo_leaf(const char *folder, GError **error)
{
    return remove_cgroup(folder, empty_into_parent, error);
}

/* fts gives up on a path of 64 KiB, so what lies deep moves to the top, for another pass. */
static bool hoist(const char *root, const FTSENT *folder)
{
    g_autofree char *destination = g_build_filename(root, "deep-XXXXXX", NULL);

    return g_mkdtemp(destination) && rename(folder->fts_accpath, destination) == 0;
}

static bool is_spared(const FTSENT *entry, const char *spared)
{
    return spared && entry->fts_info == FTS_DP &&
           (entry->fts_level == 0 || (entry->fts_level == 1 && fl_streq(entry->fts_name, spared)));
}

static bool remove_tree(const char *path, const char *spared, bool *ret_needs_another_pass,
                        GError **error)
{
    /* fts changes folder as it descends, checking each step, so no link can lead it astray. */
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_XDEV, NULL);
    bool is_gone = tree || fl_fail_errno(error, "cannot remove %s", path);

    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        /* An overlay leaves a folder that shuts out even its owner, and so may a workload. */
        if (entry->fts_info == FTS_D && geteuid() != 0 && (entry->fts_level > 0 || !spared))
            chmod(entry->fts_accpath, 0700);
        if (entry->fts_info == FTS_D && entry->fts_level > DEPTH_PER_PASS && hoist(path, entry)) {
            *ret_needs_another_pass = true;
            fts_set(tree, entry, FTS_SKIP);
        }
        if (entry->fts_info == FTS_D || is_spared(entry, spared) ||
            remove(entry->fts_accpath) == 0 || errno == ENOENT)
            continue;
        if (is_gone)
            is_gone = fl_fail_errno(error, "cannot remove %s", entry->fts_path);
    }
    if (is_gone && errno)
        is_gone = fl_fail_errno(error, "cannot walk %s", path);
    if (tree)
        fts_close(tree);
    return is_gone;
}

bool fl_undo_contents(const char *path, const char *spared, GError **error)
{
    for (;;) {
        bool needs_another_pass = false;
        bool is_gone = remove_tree(path, spared, &needs_another_pass, error);
        if (!needs_another_pass)
            return is_gone;
        g_clear_error(error);
    }
}

bool fl_undo_path(const char *path, GError **error)
{
    return fl_undo_contents(path, NULL, error);
}
