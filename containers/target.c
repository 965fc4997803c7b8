#include "containers/target.h"

#include "containers/hierarchy.h"
#include "containers/pods.h"
#include "lib/io.h"
#include "lib/process.h"
#include "lib/text.h"

#include <math.h>
#include <unistd.h>

static const double SYSTEMD_TIMEOUT_SECONDS = 5;

double fl_target_born(pid_t pid)
{
    /* Counted from the state, which follows the name in brackets. */
    enum {
        START_FIELD = 19
    };
    g_autofree char *folder = g_strdup_printf("/proc/%d", pid);
    g_autofree char *line = fl_read_kernel_file(folder, "stat");
    const char *name_end = line ? strrchr(line, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + 2 : "", " ", -1);

    return g_strv_length(fields) > START_FIELD ? g_ascii_strtod(fields[START_FIELD], NULL) : NAN;
}

static int ask_systemd(const void *unit)
{
    dup2(FL_KEPT_FD, STDOUT_FILENO);
    dup2(FL_KEPT_FD, STDERR_FILENO);
    execlp("systemctl", "systemctl", "show", "--property=ControlGroup", "--value", "--", unit,
           NULL);
    return fl_process_answer("systemctl is not on PATH", EXIT_FAILURE);
}

static char *path_of_unit(const char *unit, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    g_autofree char *path = fl_process_ask(ask_systemd, unit, SYSTEMD_TIMEOUT_SECONDS, &refusal);

    if (!path)
        (void)fl_unsupported(error, "systemd cannot be asked for the unit %s (%s); name its cgroup",
                             unit, g_strstrip(refusal->message));
    else if (g_strstrip(path)[0] != '/' || strchr(path, '\n'))
        (void)fl_unsupported(
            error, "the unit %s is not running here; start it, or correct its name", unit);
    else
        return g_steal_pointer(&path);
    return NULL;
}

static char *path_of(const struct fl_target_query *query, GError **error)
{
    if (query->unit)
        return path_of_unit(query->unit, error);
    return query->pod ? fl_pods_find(query->pod, error) : g_strdup(query->cgroup);
}

static fl_cgroup *find_cgroup(const struct fl_target_query *query, GError **error)
{
    if (query->pid) {
        g_autoptr(fl_cgroup) cgroup = fl_hierarchy_find_process(query->pid);
        if (fl_target_born(query->pid) == query->pid_born)
            return g_steal_pointer(&cgroup);
        (void)fl_unsupported(error,
                             "process %d is not running; name a unit, a pod or a cgroup, "
                             "which outlast a restart",
                             query->pid);
        return NULL;
    }
    g_autofree char *path = path_of(query, error);
    fl_cgroup *cgroup = path ? fl_hierarchy_find(path, NULL) : NULL;
    if (path && !cgroup)
        (void)fl_unsupported(error,
                             "there is no cgroup %s; correct it or, in a container, mount "
                             "the host's /sys/fs/cgroup",
                             path);
    return cgroup;
}

static bool holds(const char *folder, const fl_cgroup *other)
{
    for (int i = 0; other && i < FL_CONTROLLER_COUNT; i++)
        if (other->folders[i] && fl_path_beneath(other->folders[i], folder))
            return true;
    return false;
}

static bool has_children(const char *folder)
{
    g_autoptr(GPtrArray) tree = fl_cgroup_list_tree(folder);

    return tree->len > 1;
}

/* On v1, a process is in an ancestor, such as system.slice, wherever nobody has set it a limit. */
static void drop_shared_folders(fl_target *target, const fl_cgroup *ours)
{
    g_autoptr(fl_cgroup) own = fl_hierarchy_find(NULL, NULL);

    for (int i = 0; i < FL_CONTROLLER_COUNT; i++) {
        const char *folder = target->cgroup->folders[i];
        if (folder &&
            (holds(folder, own) || holds(folder, ours) || (target->pid && has_children(folder))))
            g_clear_pointer(&target->cgroup->folders[i], g_free);
    }
}

static const char *main_folder(const fl_target *target)
{
    for (int i = 0; i < FL_CONTROLLER_COUNT; i++)
        if (target->cgroup->folders[i])
            return target->cgroup->folders[i];
    return NULL;
}

fl_target *fl_target_find(const struct fl_target_query *query, const fl_cgroup *ours,
                          GError **error)
{
    g_autoptr(fl_target) target = g_new0(fl_target, 1);

    target->pid = query->pid;
    target->cgroup = find_cgroup(query, error);
    if (!target->cgroup)
        return NULL;
    drop_shared_folders(target, ours);
    if (!target->pid && !main_folder(target)) {
        (void)fl_unsupported(error, "its cgroup holds faultlab and the neighbors too; name one "
                                    "that holds only the service, or its pid");
        return NULL;
    }
    g_autoptr(GArray) pids = fl_target_processes(target);
    if (pids->len > 0)
        return g_steal_pointer(&target);
    (void)fl_unsupported(error,
                         "no process is to be seen in %s; start the service or, in a "
                         "container, share the host's PIDs",
                         main_folder(target));
    return NULL;
}

char *fl_target_describe(const fl_target *target)
{
    return main_folder(target) ? g_strdup(main_folder(target))
                               : g_strdup_printf("PID %d", target->pid);
}

GArray *fl_target_processes(const fl_target *target)
{
    GArray *pids = g_array_new(false, false, sizeof(int));

    if (!main_folder(target))
        return isnan(fl_target_born(target->pid)) ? pids : g_array_append_val(pids, target->pid);
    g_autoptr(GPtrArray) folders = fl_cgroup_list_tree(main_folder(target));
    for (guint i = 0; i < folders->len; i++) {
        g_auto(GStrv) members = fl_cgroup_members(folders->pdata[i]);
        for (char **member = members; *member; member++) {
            /* One in a PID namespace that is hidden from us reads as 0. */
            int pid = (int)g_ascii_strtoll(*member, NULL, 10);
            if (pid > 0)
                g_array_append_val(pids, pid);
        }
    }
    return pids;
}

void fl_target_free(fl_target *target)
{
    if (target)
        fl_cgroup_free(target->cgroup);
    g_free(target);
}
