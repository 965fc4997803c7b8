#include "containers/hierarchy.h"

#include "lib/io.h"
#include "lib/text.h"

#include <errno.h>
#include <libmount.h>
#include <sys/stat.h>
#include <unistd.h>

/* `controller` is NULL for the v2 tree. */
static char *own_path(const char *controller)
{
    g_autofree char *text = fl_read_kernel_file("/proc/self", "cgroup");
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) != 3)
            continue;
        g_auto(GStrv) names = g_strsplit(fields[1], ",", -1);
        if (controller ? g_strv_contains((const char *const *)names, controller) : !names[0])
            return g_strdup(fields[2]);
    }
    return NULL;
}

/* What follows `root` in `path`, or NULL if the path is not beneath it. */
static const char *path_beneath(const char *path, const char *root)
{
    size_t length = fl_streq(root, "/") ? 0 : strlen(root);

    return strncmp(path, root, length) == 0 && (path[length] == '/' || !path[length])
               ? path + length
               : NULL;
}

static bool is_cgroup_mount(struct libmnt_fs *mount)
{
    return fl_streq(mnt_fs_get_fstype(mount), "cgroup") ||
           fl_streq(mnt_fs_get_fstype(mount), "cgroup2");
}

static GPtrArray *cgroup_mounts(struct libmnt_table *table)
{
    GPtrArray *mounts = g_ptr_array_new();
    struct libmnt_iter *cursor = mnt_new_iter(MNT_ITER_BACKWARD);

    for (struct libmnt_fs *mount; mnt_table_next_fs(table, cursor, &mount) == 0;)
        if (is_cgroup_mount(mount))
            g_ptr_array_add(mounts, mount);
    mnt_free_iter(cursor);
    return mounts;
}

static char *hierarchy_path(const GPtrArray *mounts, const char *parent)
{
    g_autofree char *clean = g_canonicalize_filename(parent, "/");

    for (guint i = 0; i < mounts->len; i++) {
        const char *rest = path_beneath(clean, mnt_fs_get_target(mounts->pdata[i]));
        if (rest)
            return g_build_filename(mnt_fs_get_root(mounts->pdata[i]), rest, NULL);
    }
    return g_steal_pointer(&clean);
}

static char *find_folder(const GPtrArray *mounts, const char *controller, const char *parent)
{
    g_autofree char *path = parent ? hierarchy_path(mounts, parent) : own_path(controller);

    for (guint i = 0; path && i < mounts->len; i++) {
        struct libmnt_fs *mount = mounts->pdata[i];
        bool is_v2 = fl_streq(mnt_fs_get_fstype(mount), "cgroup2");
        if (controller ? is_v2 || mnt_fs_get_option(mount, controller, NULL, NULL) != 0 : !is_v2)
            continue;
        const char *rest = path_beneath(path, mnt_fs_get_root(mount));
        if (!rest)
            continue;
        g_autofree char *joined = g_build_filename(mnt_fs_get_target(mount), rest, NULL);
        if (g_file_test(joined, G_FILE_TEST_IS_DIR))
            return g_canonicalize_filename(joined, "/");
    }
    return NULL;
}

static void fill_v2(fl_cgroup *cgroup, char *folder)
{
    /* CPU accounting needs no controller on v2, so this entry is always there. */
    cgroup->version = 2;
    cgroup->folders[FL_CPUACCT] = folder;

    g_autofree char *text = fl_cgroup_read(cgroup, FL_CPUACCT, "cgroup.controllers");
    g_auto(GStrv) names = g_strsplit(text ? text : "", " ", -1);
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if (i != FL_CPUACCT &&
            g_strv_contains((const char *const *)names, fl_controller_name(i, 2)))
            cgroup->folders[i] = g_strdup(folder);
}

fl_cgroup *fl_hierarchy_find(const char *parent, GError **error)
{
    struct libmnt_table *table = mnt_new_table_from_file("/proc/self/mountinfo");
    g_autoptr(GPtrArray) mounts = cgroup_mounts(table);
    g_autoptr(fl_cgroup) cgroup = g_new0(fl_cgroup, 1);

    /* A hybrid host mounts v2 as well, but keeps the controllers on v1. */
    cgroup->version = 1;
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        cgroup->folders[i] = find_folder(mounts, fl_controller_name(i, 1), parent);
    char *unified = fl_cgroup_controllers(cgroup) ? NULL : find_folder(mounts, NULL, parent);
    if (unified)
        fill_v2(cgroup, unified);
    mnt_unref_table(table);

    if (fl_cgroup_controllers(cgroup))
        return g_steal_pointer(&cgroup);
    if (parent)
        (void)fl_unsupported(error,
                             "there is no cgroup %s; create it, or leave out "
                             "--cgroup-parent",
                             parent);
    else
        (void)fl_unsupported(error, "no cgroup file system is mounted; mount one with `sudo mount "
                                    "-t cgroup2 none /sys/fs/cgroup`");
    return NULL;
}

/* The processes that keep a v2 cgroup from having controlled children. Only the root may. */
static GStrv blocking_processes(const fl_cgroup *parent)
{
    g_autofree char *type =
        parent->version == 2 ? fl_cgroup_read(parent, FL_CPUACCT, "cgroup.type") : NULL;
    g_autofree char *members = type ? fl_cgroup_read(parent, FL_CPUACCT, "cgroup.procs") : NULL;

    return g_strsplit(members ? members : "", "\n", -1);
}

static bool check_controller(const fl_cgroup *parent, enum fl_controller controller, GError **error)
{
    const char *name = fl_controller_name(controller, parent->version);
    const char *folder = parent->folders[controller];

    if (!folder && parent->version == 2)
        return fl_unsupported(error,
                              "the cgroup %s lacks the %s controller; add it with `echo +%s | sudo "
                              "tee %s/../cgroup.subtree_control`, or choose another with "
                              "--cgroup-parent",
                              parent->folders[FL_CPUACCT], name, name, parent->folders[FL_CPUACCT]);
    if (!folder)
        return fl_unsupported(error,
                              "the %s cgroup hierarchy is not mounted, or lacks the parent; mount "
                              "it with `sudo mount -t cgroup -o %s none /sys/fs/cgroup/%s`",
                              name, name, name);
    if (access(folder, W_OK) < 0)
        return fl_unsupported(error,
                              "cannot create cgroups in %s (%s); run faultlab with sudo, or start "
                              "its container with `--privileged`",
                              folder, g_strerror(errno));
    return true;
}

bool fl_hierarchy_check(const fl_cgroup *parent, unsigned controllers, GError **error)
{
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if ((controllers & FL_BIT(i)) && !check_controller(parent, i, error))
            return false;

    g_auto(GStrv) members = blocking_processes(parent);
    g_autofree char *self = g_strdup_printf("%d", getpid());
    if (members[0] && (members[1] || !fl_streq(members[0], self)))
        return fl_unsupported(error,
                              "the cgroup %s holds other processes, so v2 allows no limits beneath "
                              "it; give faultlab an empty one with `--cgroup-parent FOLDER`",
                              parent->folders[FL_CPUACCT]);
    return true;
}

static bool step_aside(const fl_cgroup *parent, const char *name, fl_journal *journal,
                       pid_t janitor, GError **error)
{
    g_autofree char *leaf = g_strdup_printf("%s/%s-runner", parent->folders[FL_CPUACCT], name);
    g_autofree char *janitor_text = g_strdup_printf("%d", janitor);

    if (!fl_journal_record(journal, FL_CHANGE_LEAF, leaf, NULL, error))
        return false;
    return (mkdir(leaf, 0755) == 0 && fl_write_kernel_file(leaf, "cgroup.procs", "0") &&
            fl_write_kernel_file(leaf, "cgroup.procs", janitor_text)) ||
           fl_fail_errno(error, "cannot move into the cgroup %s", leaf);
}

fl_cgroup *fl_hierarchy_claim(const fl_cgroup *parent, const char *name, unsigned controllers,
                              fl_journal *journal, pid_t janitor, GError **error)
{
    g_auto(GStrv) members = blocking_processes(parent);

    if (members[0] && !step_aside(parent, name, journal, janitor, error))
        return NULL;
    if (!fl_cgroup_delegate(parent, controllers, journal, error))
        return NULL;
    g_autoptr(fl_cgroup) cgroup = fl_cgroup_create(parent, name, controllers, journal, error);
    return cgroup && fl_cgroup_delegate(cgroup, controllers, NULL, error) ? g_steal_pointer(&cgroup)
                                                                          : NULL;
}
