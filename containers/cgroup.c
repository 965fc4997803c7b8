#include "containers/cgroup.h"

#include "containers/kernel_file.h"
#include "containers/undo.h"
#include "lib/io.h"
#include "lib/text.h"

#include <sys/stat.h>

const char *fl_controller_name(enum fl_controller controller, int cgroup_version)
{
    static const char *const names[FL_CONTROLLER_COUNT][2] = {
        [FL_CPU] = {"cpu", "cpu"},          [FL_CPUACCT] = {"cpuacct", "cpu"},
        [FL_CPUSET] = {"cpuset", "cpuset"}, [FL_MEMORY] = {"memory", "memory"},
        [FL_PIDS] = {"pids", "pids"},       [FL_IO] = {"blkio", "io"},
    };

    return names[controller][cgroup_version == 2];
}

unsigned fl_cgroup_controllers(const fl_cgroup *cgroup)
{
    unsigned controllers = 0;

    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        controllers |= cgroup->folders[i] ? FL_BIT(i) : 0;
    return controllers;
}

bool fl_cgroup_is_first_with_folder(const fl_cgroup *cgroup, int controller)
{
    for (int i = 0; i < controller; i++)
        if (fl_streq(cgroup->folders[i], cgroup->folders[controller]))
            return false;
    return cgroup->folders[controller] != NULL;
}

char *fl_cgroup_read(const fl_cgroup *cgroup, enum fl_controller controller, const char *file)
{
    const char *folder = cgroup->folders[controller];

    return folder ? fl_read_kernel_file(folder, file) : NULL;
}

bool fl_cgroup_write(const fl_cgroup *cgroup, enum fl_controller controller, const char *file,
                     const char *value)
{
    return fl_write_kernel_file(cgroup->folders[controller], file, value);
}

/* A new v1 cpuset is empty, and refuses processes until it has both CPUs and memory nodes. */
static bool inherit_cpuset(const fl_cgroup *parent, const fl_cgroup *child, GError **error)
{
    g_autofree char *cpus = fl_cgroup_read(parent, FL_CPUSET, "cpuset.effective_cpus");
    g_autofree char *nodes = fl_cgroup_read(parent, FL_CPUSET, "cpuset.effective_mems");

    return (cpus && nodes && fl_cgroup_write(child, FL_CPUSET, "cpuset.cpus", cpus) &&
            fl_cgroup_write(child, FL_CPUSET, "cpuset.mems", nodes)) ||
           fl_fail_errno(error, "cannot fill the cpuset %s", child->folders[FL_CPUSET]);
}

static bool make_folders(const fl_cgroup *parent, const fl_cgroup *cgroup, fl_journal *journal,
                         GError **error)
{
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++) {
        const char *folder = cgroup->folders[i];
        if (!fl_cgroup_is_first_with_folder(cgroup, i))
            continue;
        if (journal && !fl_journal_record(journal, FL_CHANGE_CGROUP, folder, NULL, error))
            return false;
        /* A JVM that is not root must be able to read its limits, whatever our umask. */
        mode_t mask = umask(0);
        int status = mkdir(folder, 0755);
        umask(mask);
        if (status < 0)
            return fl_fail_errno(error, "cannot create the cgroup %s", folder);
    }
    return cgroup->version == 2 || !cgroup->folders[FL_CPUSET] ||
           inherit_cpuset(parent, cgroup, error);
}

fl_cgroup *fl_cgroup_create(const fl_cgroup *parent, const char *name, unsigned controllers,
                            fl_journal *journal, GError **error)
{
    g_autoptr(fl_cgroup) cgroup = g_new0(fl_cgroup, 1);

    cgroup->version = parent->version;
    cgroup->is_mounted_in_part = parent->is_mounted_in_part;
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if ((controllers & FL_BIT(i)) && parent->folders[i])
            cgroup->folders[i] = g_build_filename(parent->folders[i], name, NULL);
    return make_folders(parent, cgroup, journal, error) ? g_steal_pointer(&cgroup) : NULL;
}

fl_cgroup *fl_cgroup_create_pen(const fl_cgroup *parent, const char *name, fl_journal *journal,
                                GError **error)
{
    return fl_cgroup_create(parent, name, FL_BIT(parent->folders[FL_PIDS] ? FL_PIDS : FL_MEMORY),
                            journal, error);
}

bool fl_cgroup_lists(const char *folder, const char *file, const char *controller)
{
    g_autofree char *text = fl_read_kernel_file(folder, file);
    g_auto(GStrv) names = g_strsplit(text ? text : "", " ", -1);

    return g_strv_contains((const char *const *)names, controller);
}

bool fl_cgroup_delegate(const fl_cgroup *cgroup, unsigned controllers, GError **error)
{
    for (int i = 0; cgroup->version == 2 && i < FL_CONTROLLER_COUNT; i++) {
        const char *name = fl_controller_name(i, 2);
        g_autofree char *command = g_strconcat("+", name, NULL);
        if (i != FL_CPUACCT && (controllers & FL_BIT(i)) && cgroup->folders[i] &&
            !fl_cgroup_write(cgroup, i, "cgroup.subtree_control", command))
            return fl_fail_errno(error, "cannot enable the %s controller in %s", name,
                                 cgroup->folders[i]);
    }
    return true;
}

GPtrArray *fl_cgroup_list_tree(const char *folder)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(folders, g_strdup(folder));
    for (guint i = 0; i < folders->len; i++) {
        g_autoptr(DIR) listing = opendir(folders->pdata[i]);
        for (const struct dirent *entry; listing && (entry = readdir(listing));)
            if (entry->d_type == DT_DIR && !fl_streq(entry->d_name, ".") &&
                !fl_streq(entry->d_name, ".."))
                g_ptr_array_add(folders, g_build_filename(folders->pdata[i], entry->d_name, NULL));
    }
    return folders;
}

char *fl_cgroup_top(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *members = g_build_filename(parent, "cgroup.procs", NULL);

    return fl_streq(parent, folder) || !g_file_test(members, G_FILE_TEST_EXISTS)
               ? g_strdup(folder)
               : fl_cgroup_top(parent);
}

GStrv fl_cgroup_members(const char *folder)
{
    g_autofree char *text = fl_read_kernel_file(folder, "cgroup.procs");

    return g_strsplit(text ? text : "", "\n", -1);
}

guint fl_cgroup_move_members(const char *source, const char *destination)
{
    g_auto(GStrv) members = fl_cgroup_members(source);

    for (char **member = members; *member; member++)
        fl_write_kernel_file(destination, "cgroup.procs", *member);
    return g_strv_length(members);
}

bool fl_cgroup_join(const fl_cgroup *cgroup, GError **error)
{
    /* Moving one thread through `tasks` spares v1 a lock that costs milliseconds. */
    const char *file = cgroup->version == 2 ? "cgroup.procs" : "tasks";

    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if (fl_cgroup_is_first_with_folder(cgroup, i) && !fl_cgroup_write(cgroup, i, file, "0"))
            return fl_fail_errno(error, "cannot join the cgroup %s", cgroup->folders[i]);
    return true;
}

bool fl_cgroup_remove(const fl_cgroup *cgroup, GError **error)
{
    for (int i = 0; cgroup && i < FL_CONTROLLER_COUNT; i++)
        if (fl_cgroup_is_first_with_folder(cgroup, i) && !fl_undo_cgroup(cgroup->folders[i], error))
            return false;
    return true;
}

void fl_cgroup_free(fl_cgroup *cgroup)
{
    for (int i = 0; cgroup && i < FL_CONTROLLER_COUNT; i++)
        g_free(cgroup->folders[i]);
    g_free(cgroup);
}
