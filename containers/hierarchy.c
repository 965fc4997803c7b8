#include "containers/hierarchy.h"

#include "containers/namespaces.h"
#include "containers/tenancy.h"
#include "lib/io.h"
#include "lib/text.h"

#include <errno.h>
#include <libmount.h>
#include <unistd.h>

/* `controller` is NULL for the v2 tree. */
static char *path_of(const char *process, const char *controller)
{
    g_autofree char *text = fl_read_kernel_file(process, "cgroup");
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
        const char *rest = fl_path_beneath(clean, mnt_fs_get_target(mounts->pdata[i]));
        if (rest)
            return g_build_filename(mnt_fs_get_root(mounts->pdata[i]), rest, NULL);
    }
    return g_steal_pointer(&clean);
}

static char *find_folder(const GPtrArray *mounts, const char *controller, const char *parent,
                         const char *process)
{
    g_autofree char *path = parent ? hierarchy_path(mounts, parent) : path_of(process, controller);

    for (guint i = 0; path && i < mounts->len; i++) {
        struct libmnt_fs *mount = mounts->pdata[i];
        bool is_v2 = fl_streq(mnt_fs_get_fstype(mount), "cgroup2");
        if (controller ? is_v2 || mnt_fs_get_option(mount, controller, NULL, NULL) != 0 : !is_v2)
            continue;
        const char *rest = fl_path_beneath(path, mnt_fs_get_root(mount));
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

    /* Another run has moved us aside, or whatever started us. */
    if (g_str_has_suffix(folder, "/" FL_TENANCY_LEAF))
        *strrchr(folder, '/') = '\0';
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if (i != FL_CPUACCT &&
            fl_cgroup_lists(folder, "cgroup.controllers", fl_controller_name(i, 2)))
            cgroup->folders[i] = g_strdup(folder);
}

/* It has no folders if there is no such cgroup. */
static fl_cgroup *find(const char *parent, const char *process)
{
    struct libmnt_table *table = mnt_new_table_from_file("/proc/self/mountinfo");
    g_autoptr(GPtrArray) mounts = cgroup_mounts(table);
    fl_cgroup *cgroup = g_new0(fl_cgroup, 1);

    /* A hybrid host mounts v2 as well, but keeps the controllers on v1. */
    cgroup->version = 1;
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        cgroup->folders[i] = find_folder(mounts, fl_controller_name(i, 1), parent, process);
    char *unified =
        fl_cgroup_controllers(cgroup) ? NULL : find_folder(mounts, NULL, parent, process);
    if (unified)
        fill_v2(cgroup, unified);
    for (guint i = 0; i < mounts->len; i++)
        cgroup->is_mounted_in_part |= !fl_streq(mnt_fs_get_root(mounts->pdata[i]), "/");
    mnt_unref_table(table);
    return cgroup;
}

fl_cgroup *fl_hierarchy_find_process(pid_t pid)
{
    g_autofree char *process = g_strdup_printf("/proc/%d", pid);

    return find(NULL, process);
}

fl_cgroup *fl_hierarchy_find(const char *parent, GError **error)
{
    g_autoptr(fl_cgroup) cgroup = find(parent, "/proc/self");

    if (fl_cgroup_controllers(cgroup))
        return g_steal_pointer(&cgroup);
    if (parent)
        (void)fl_unsupported(error,
                             "there is no cgroup %s; create it, or leave out "
                             "--cgroup-parent",
                             parent);
    else if (fl_namespaces_has_own_pids())
        (void)fl_unsupported(error, "no cgroup file system is mounted; " FL_CURE_PRIVILEGED);
    else
        (void)fl_unsupported(error, "no cgroup file system is mounted; mount one with `sudo mount "
                                    "-t cgroup2 none /sys/fs/cgroup`");
    return NULL;
}

static bool refuse_absent(const fl_cgroup *parent, const char *name, GError **error)
{
    const char *folder = parent->folders[FL_CPUACCT];

    if (parent->version == 1)
        return fl_unsupported(error,
                              "the %s cgroup hierarchy is not mounted, or lacks the parent; mount "
                              "it with `sudo mount -t cgroup -o %s none /sys/fs/cgroup/%s`",
                              name, name, name);
    if (geteuid() != 0 && strstr(folder, "/user@"))
        return fl_unsupported(
            error, "systemd does not delegate the %s controller to users; " FL_CURE_DELEGATE, name);
    g_autofree char *above = g_path_get_dirname(folder);
    g_autofree char *offer = g_build_filename(above, "cgroup.subtree_control", NULL);
    if (access(offer, F_OK) < 0)
        return fl_unsupported(error,
                              "the cgroup %s lacks the %s controller; enable it on the kernel's "
                              "command line or, in a container, delegate it from the host",
                              folder, name);
    return fl_unsupported(error,
                          "the cgroup %s lacks the %s controller; add it with `echo +%s | sudo tee "
                          "%s`, or choose another with --cgroup-parent",
                          folder, name, name, offer);
}

static bool check_writable(const char *folder, GError **error)
{
    if (access(folder, W_OK) == 0)
        return true;
    if (errno == EROFS)
        return fl_unsupported(error, "%s is mounted read-only; " FL_CURE_PRIVILEGED, folder);
    return fl_unsupported(error,
                          "cannot create cgroups in %s (%s); give faultlab one that it owns with "
                          "`--cgroup-parent FOLDER`",
                          folder, g_strerror(errno));
}

/* To move a process, a user must be able to write in a cgroup that holds both ends of the move. */
static bool check_reachable(const char *folder, GError **error)
{
    g_autoptr(fl_cgroup) own = fl_hierarchy_find(NULL, NULL);
    g_autofree char *common = g_strdup(folder);

    while (own && !fl_path_beneath(own->folders[FL_CPUACCT], common) && strrchr(common, '/'))
        *strrchr(common, '/') = '\0';
    g_autofree char *members = g_build_filename(common, "cgroup.procs", NULL);
    return access(members, W_OK) == 0 ||
           fl_unsupported(error,
                          "only the owner of %s may move a process from faultlab's cgroup to %s; "
                          "start faultlab inside the cgroup that was delegated to you",
                          members, folder);
}

bool fl_hierarchy_check(const fl_cgroup *parent, unsigned controllers, GError **error)
{
    const char *folder = parent->folders[FL_CPUACCT];

    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if ((controllers & FL_BIT(i)) && parent->folders[i] &&
            !check_writable(parent->folders[i], error))
            return false;
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if ((controllers & FL_BIT(i)) && !parent->folders[i])
            return refuse_absent(parent, fl_controller_name(i, parent->version), error);
    if (fl_tenancy_is_crowded(parent))
        return fl_unsupported(error,
                              "the cgroup %s holds other processes, so v2 allows no limits beneath "
                              "it; give faultlab an empty one with `--cgroup-parent FOLDER`, or "
                              "the whole tree with `--cgroup-parent /`",
                              folder);
    return parent->version == 1 || geteuid() == 0 || check_reachable(folder, error);
}
