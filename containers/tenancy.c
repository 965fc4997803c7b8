#include "containers/tenancy.h"

#include "containers/kernel_file.h"
#include "containers/undo.h"
#include "lib/io.h"
#include "lib/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* An empty child of this name tells later runs that faultlab enabled the controller. */
#define MARKER_PREFIX "faultlab-enabled-"

static const double PATIENCE_SECONDS = 10;

enum {
    PAUSE_USEC = 2000
};

/* Any user can hold this lock, so a run does not wait for it forever. */
static int take_turn(const char *parent)
{
    int fd = open(parent, O_RDONLY | O_CLOEXEC);
    double deadline = fl_now() + PATIENCE_SECONDS;

    while (flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK && fl_now() < deadline)
        g_usleep(PAUSE_USEC);
    return fd;
}

static bool has_child(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Only the host's root cgroup, which has no type, may keep its processes. */
static GStrv blocking_processes(const char *parent)
{
    return has_child(parent, "cgroup.type") ? fl_cgroup_members(parent) : g_new0(char *, 1);
}

bool fl_tenancy_is_crowded(const fl_cgroup *parent)
{
    if (parent->version == 1)
        return false;
    const char *folder = parent->folders[FL_CPUACCT];
    g_auto(GStrv) members = blocking_processes(folder);
    g_autofree char *self = g_strdup_printf("%d", getpid());

    /* A container's cgroup is its own to arrange. It is the top of the tree, or holds its init. */
    bool is_containers =
        !has_child(folder, "../cgroup.procs") || g_strv_contains((const char *const *)members, "1");
    return members[0] && !is_containers && (members[1] || !fl_streq(members[0], self));
}

static bool clear_parent(const char *parent, fl_journal *journal, GError **error)
{
    g_autofree char *leaf = g_build_filename(parent, FL_TENANCY_LEAF, NULL);
    g_auto(GStrv) members = blocking_processes(parent);
    double deadline = fl_now() + PATIENCE_SECONDS;

    if (!members[0] && !has_child(parent, FL_TENANCY_LEAF))
        return true;
    if (!fl_journal_record(journal, FL_CHANGE_LEAF, leaf, NULL, error))
        return false;
    if ((mkdir(leaf, 0755) < 0 && errno != EEXIST) || chmod(leaf, 0755) < 0)
        return fl_fail_errno(error, "cannot create the cgroup %s", leaf);
    /* One may fork while the others move. */
    while (fl_cgroup_move_members(parent, leaf) > 0)
        if (fl_now() > deadline)
            return fl_unsupported(error,
                                  "the processes in the cgroup %s will not move; give faultlab an "
                                  "empty one with `--cgroup-parent FOLDER`",
                                  parent);
    return true;
}

static char *marker_of(const char *parent, const char *controller)
{
    return g_strconcat(parent, "/" MARKER_PREFIX, controller, NULL);
}

static bool enable(const fl_cgroup *parent, enum fl_controller controller, fl_journal *journal,
                   GError **error)
{
    const char *folder = parent->folders[FL_CPUACCT];
    const char *name = fl_controller_name(controller, 2);
    g_autofree char *marker = marker_of(folder, name);

    if (fl_cgroup_lists(folder, "cgroup.subtree_control", name) && access(marker, F_OK) < 0)
        return true;
    if (!fl_journal_record(journal, FL_CHANGE_CONTROLLER, folder, name, error))
        return false;
    if (mkdir(marker, 0755) < 0 && errno != EEXIST)
        return fl_fail_errno(error, "cannot create the cgroup %s", marker);
    return fl_cgroup_delegate(parent, FL_BIT(controller), error);
}

static bool prepare(const fl_cgroup *parent, unsigned controllers, fl_journal *journal,
                    GError **error)
{
    if (!clear_parent(parent->folders[FL_CPUACCT], journal, error))
        return false;
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if (i != FL_CPUACCT && (controllers & FL_BIT(i)) && parent->folders[i] &&
            !enable(parent, i, journal, error))
            return false;
    return true;
}

fl_cgroup *fl_tenancy_claim(const fl_cgroup *parent, const char *name, unsigned controllers,
                            fl_journal *journal, GError **error)
{
    G_GNUC_UNUSED fl_auto_close int turn =
        parent->version == 2 ? take_turn(parent->folders[FL_CPUACCT]) : -1;

    if (parent->version == 2 && !prepare(parent, controllers, journal, error))
        return NULL;
    g_autoptr(fl_cgroup) cgroup = fl_cgroup_create(parent, name, controllers, journal, error);
    return cgroup && fl_cgroup_delegate(cgroup, controllers, error) ? g_steal_pointer(&cgroup)
                                                                    : NULL;
}

static bool has_setting(const char *folder, const char *controller)
{
    /* Each file, and how its text starts while nobody has set it. */
    static const char *const settings[][2] = {
        {"cpu.max", "max "},   {"cpu.weight", "100\n"},    {"cpuset.cpus", "\n"},
        {"cpuset.mems", "\n"}, {"io.max", "\n"},           {"io.weight", "default 100\n"},
        {"memory.min", "0\n"}, {"memory.low", "0\n"},      {"memory.high", "max"},
        {"memory.max", "max"}, {"memory.swap.max", "max"}, {"pids.max", "max"},
    };
    g_autofree char *prefix = g_strconcat(controller, ".", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (!g_str_has_prefix(settings[i][0], prefix))
            continue;
        g_autofree char *text = fl_read_kernel_file(folder, settings[i][0]);
        g_autofree char *line = g_strconcat(text ? text : settings[i][1], "\n", NULL);
        if (!g_str_has_prefix(line, settings[i][1]))
            return true;
    }
    return false;
}

static bool is_faultlabs(const char *cgroup)
{
    return g_str_has_prefix(strrchr(cgroup, '/'), "/faultlab-");
}

bool fl_tenancy_undo_controller(const char *parent, const char *controller, GError **error)
{
    G_GNUC_UNUSED fl_auto_close int turn = take_turn(parent);
    g_autofree char *command = g_strconcat("-", controller, NULL);
    g_autofree char *marker = marker_of(parent, controller);
    g_autoptr(GPtrArray) children = fl_list_folder(parent, "");
    bool is_wanted = false;

    /* Seen from another container, the same path is another cgroup. */
    if (access(marker, F_OK) < 0)
        return true;
    for (guint i = 0; i < children->len; i++) {
        const char *child = children->pdata[i];
        bool is_handed_down = fl_cgroup_lists(child, "cgroup.subtree_control", controller);
        if (is_handed_down && is_faultlabs(child))
            return true;
        /* The kernel would let us take away a limit that someone has since set on another child. */
        is_wanted |= is_handed_down || has_setting(child, controller);
    }
    if (!is_wanted && !fl_write_kernel_file(parent, "cgroup.subtree_control", command) &&
        errno != ENOENT)
        return fl_fail_errno(error, "cannot disable the %s controller in %s", controller, parent);
    return fl_undo_cgroup(marker, error);
}

bool fl_tenancy_undo_leaf(const char *leaf, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(leaf);
    G_GNUC_UNUSED fl_auto_close int turn = take_turn(parent);
    g_autoptr(GPtrArray) children = fl_list_folder(parent, "");

    for (guint i = 0; i < children->len; i++)
        if (is_faultlabs(children->pdata[i]) && !fl_streq(children->pdata[i], leaf))
            return true;
    return fl_undo_leaf(leaf, error);
}
