#include "containers/private_tmp.h"

#include "containers/overlay.h"
#include "lib/io.h"

#include <fcntl.h>
#include <libmount.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    TMP_MODE = 01777,
    COPY_OF_MOUNT = 1, /* OPEN_TREE_CLONE */
};

static bool is_beneath_tmp(struct libmnt_fs *entry)
{
    return g_str_has_prefix(mnt_fs_get_target(entry), "/tmp/");
}

/* An overlay shows one file system, so what is mounted beneath /tmp must be mounted again. */
static bool restore_submounts(struct libmnt_table *before, int old_tmp_fd, GError **error)
{
    struct libmnt_iter *cursor = mnt_new_iter(MNT_ITER_FORWARD);
    bool is_restored = true;

    for (struct libmnt_fs *entry; is_restored && mnt_table_next_fs(before, cursor, &entry) == 0;) {
        const char *target = mnt_fs_get_target(entry);
        if (!is_beneath_tmp(entry))
            continue;
        g_autofree char *source =
            g_strdup_printf("/proc/self/fd/%d%s", old_tmp_fd, target + strlen("/tmp"));
        /* What root cannot reach, such as a user's FUSE mount, cannot be carried over. */
        if (access(source, F_OK) == 0 && mount(source, target, NULL, MS_BIND | MS_REC, NULL) < 0)
            is_restored = fl_fail_errno(error, "cannot keep %s visible", target);
    }
    mnt_free_iter(cursor);
    return is_restored;
}

/* Most hosts have no mount there, and parsing the table would be a twentieth of a trial's cost. */
static bool may_have_submounts(void)
{
    g_autofree char *text = fl_read_kernel_file("/proc/self", "mountinfo");

    return text && strstr(text, " /tmp/");
}

/* Mounting it again makes the overlay forget what it has seen of the host's /tmp. */
static bool mount_spare(int spare_fd)
{
    g_autofree char *source = fl_path_of_fd(spare_fd);

    return mount(source, "/tmp", NULL, MS_BIND, NULL) == 0 &&
           mount(NULL, "/tmp", NULL, MS_REMOUNT, NULL) == 0;
}

bool fl_private_tmp_mount(const char *scratch, int spare_fd, GError **error)
{
    struct libmnt_table *before =
        may_have_submounts() ? mnt_new_table_from_file("/proc/self/mountinfo") : NULL;
    fl_auto_close int old_tmp_fd = open("/tmp", O_PATH | O_CLOEXEC);

    bool is_mounted =
        spare_fd ? mount_spare(spare_fd)
                 : fl_overlay_mount(&(struct fl_overlay){scratch, "/tmp", TMP_MODE}, "/tmp", 0);
    bool is_done = is_mounted ? !before || restore_submounts(before, old_tmp_fd, error)
                              : fl_fail_errno(error, "cannot mount an overlay on /tmp");
    mnt_unref_table(before);
    return is_done;
}

GPtrArray *fl_private_tmp_list_writes(const char *scratch)
{
    g_autofree char *upper = fl_overlay_upper(scratch);

    return fl_list_folder(upper, "");
}

char *fl_private_tmp_find_submount(void)
{
    struct libmnt_table *table = mnt_new_table_from_file("/proc/self/mountinfo");
    struct libmnt_iter *cursor = mnt_new_iter(MNT_ITER_FORWARD);
    char *found = NULL;

    for (struct libmnt_fs *entry; !found && mnt_table_next_fs(table, cursor, &entry) == 0;)
        if (is_beneath_tmp(entry))
            found = g_strdup(mnt_fs_get_target(entry));
    mnt_free_iter(cursor);
    mnt_unref_table(table);
    return found;
}

fl_spare_tmp *fl_spare_tmp_new(const char *scratch)
{
    fl_spare_tmp spare = {.fd = fl_overlay_open(&(struct fl_overlay){scratch, "/tmp", TMP_MODE})};
    fl_auto_close int copy =
        (int)syscall(SYS_open_tree, spare.fd, "", AT_EMPTY_PATH | COPY_OF_MOUNT | O_CLOEXEC);

    if (copy < 0 || fstat(spare.fd, &spare.as_made) < 0) {
        fl_close(&spare.fd);
        return NULL;
    }
    spare.scratch = g_strdup(scratch);
    return g_memdup2(&spare, sizeof spare);
}

/* A change to the top folder itself, such as of its mode, shows only in its time. */
bool fl_spare_tmp_is_untouched(const fl_spare_tmp *spare)
{
    g_autofree char *upper = fl_overlay_upper(spare->scratch);
    g_autoptr(GDir) writes = g_dir_open(upper, 0, NULL);
    struct stat now;

    return writes && !g_dir_read_name(writes) && fstat(spare->fd, &now) == 0 &&
           memcmp(&now.st_ctim, &spare->as_made.st_ctim, sizeof now.st_ctim) == 0;
}

void fl_spare_tmp_free(fl_spare_tmp *spare)
{
    if (!spare)
        return;
    fl_close(&spare->fd);
    g_free(spare->scratch);
    g_free(spare);
}
