#include "containers/cgroup_view.h"

#include "containers/hierarchy.h"
#include "containers/mounts.h"
#include "containers/namespaces.h"
#include "lib/io.h"
#include "lib/text.h"

#include <errno.h>
#include <libmount.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

/* The lines that /proc/cgroups would have for controllers that only v2 has. */
static GString *missing_lines(const char *listing)
{
    static const char *const names[] = {"cpuset", "cpu", "cpuacct", "memory"};
    GString *lines = g_string_new(NULL);

    for (size_t i = 0; listing && i < G_N_ELEMENTS(names); i++) {
        g_autofree char *start = g_strdup_printf("\n%s\t", names[i]);
        if (!strstr(listing, start))
            g_string_append_printf(lines, "%s0\t1\t1", start);
    }
    return lines;
}

bool fl_cgroup_view_is_incomplete(void)
{
    g_autofree char *listing = fl_read_kernel_file("/proc", "cgroups");
    g_autoptr(GString) missing = missing_lines(listing);

    return missing->len > 0;
}

bool fl_cgroup_view_complete(const char *scratch, const char *root, GError **error)
{
    g_autofree char *listing = fl_read_kernel_file("/proc", "cgroups");
    g_autoptr(GString) missing = missing_lines(listing);
    g_autofree char *text = g_strconcat(listing, missing->str, "\n", NULL);
    g_autofree char *target = g_strconcat(root, "/proc/cgroups", NULL);

    return fl_mounts_cover(scratch, target, text, error);
}

static bool show_read_only(const char *folder, const char *target)
{
    return mount(folder, target, NULL, MS_BIND, NULL) == 0 && fl_mounts_restrict(target, MS_RDONLY);
}

/* A hierarchy keeps its name from the host, such as "cpu,cpuacct", and each part links to it. */
static bool show_hierarchy(const char *folder, const char *controller, const char *place)
{
    g_autofree char *top = fl_cgroup_top(folder);
    const char *name = strrchr(top, '/') + 1;
    g_autofree char *target = g_build_filename(place, name, NULL);
    g_autofree char *link = g_build_filename(place, controller, NULL);

    return (mkdir(target, 0755) < 0 ? errno == EEXIST : show_read_only(folder, target)) &&
           (fl_streq(name, controller) || symlink(name, link) == 0);
}

/* Where it has no cgroup of its own it stays in ours, and a JVM wants to find that one too. */
static bool show_v1(const fl_cgroup *cgroup, const char *place)
{
    g_autoptr(fl_cgroup) own = fl_hierarchy_find(NULL, NULL);
    bool is_shown = own && mount("tmpfs", place, "tmpfs", 0, "mode=755") == 0;

    for (int i = 0; is_shown && i < FL_CONTROLLER_COUNT; i++) {
        const char *folder = cgroup->folders[i] ? cgroup->folders[i] : own->folders[i];
        is_shown = !folder || show_hierarchy(folder, fl_controller_name(i, 1), place);
    }
    return is_shown && fl_mounts_restrict(place, MS_RDONLY | MS_NODEV);
}

static bool show_v2(const fl_cgroup *cgroup, const char *place)
{
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if (cgroup->folders[i])
            return show_read_only(cgroup->folders[i], place);
    return true;
}

bool fl_cgroup_view_mount(const fl_cgroup *cgroup, const char *root, GError **error)
{
    g_autofree char *place = g_strconcat(root, "/sys/fs/cgroup", NULL);

    return (cgroup->version == 2 ? show_v2 : show_v1)(cgroup, place) ||
           fl_fail_errno(error, "cannot show the container its cgroup");
}

/* The old mount has to go: given two at one place, JVMs differ in which they believe. */
static bool replace_mount(const char *target, const char *folder, const char *staging,
                          GError **error)
{
    return (g_mkdir_with_parents(staging, 0700) == 0 &&
            mount(folder, staging, NULL, MS_BIND, NULL) == 0 && umount2(target, MNT_DETACH) == 0 &&
            mount(staging, target, NULL, MS_MOVE, NULL) == 0) ||
           fl_fail_errno(error, "cannot mount the workload's cgroup on %s", target);
}

bool fl_cgroup_view_narrow(const fl_cgroup *cgroup, const char *scratch, GError **error)
{
    bool is_done = true;

    /* In a user namespace, the mounts that it was born with are locked in place. */
    if (cgroup->version != 1 || !cgroup->is_mounted_in_part || fl_namespaces_has_own_users())
        return true;
    struct libmnt_table *table = mnt_new_table_from_file("/proc/self/mountinfo");
    for (int i = 0; is_done && i < FL_CONTROLLER_COUNT; i++) {
        const char *folder = cgroup->folders[i];
        if (!fl_cgroup_is_first_with_folder(cgroup, i))
            continue;
        struct libmnt_fs *entry = mnt_table_find_mountpoint(table, folder, MNT_ITER_BACKWARD);
        g_autofree char *staging = g_build_filename(scratch, fl_controller_name(i, 1), NULL);
        if (entry && !fl_streq(mnt_fs_get_root(entry), "/"))
            is_done = replace_mount(mnt_fs_get_target(entry), folder, staging, error);
    }
    mnt_unref_table(table);
    return is_done;
}
