#include "containers/pods.h"

#include "containers/hierarchy.h"
#include "lib/io.h"
#include "lib/text.h"

/* It has a folder NAMESPACE_NAME_UID for each pod. Neither name can hold a "_". */
#define LOG_FOLDER "/var/log/pods"

/* The kubelet's cgroupfs driver names it podUID; systemd's, ...-podUID.slice with "_" for "-". */
static const char *find_cgroup(const GPtrArray *folders, const char *uid)
{
    g_autofree char *plain = g_strconcat("/pod", uid, NULL);
    g_autofree char *escaped = g_strdelimit(g_strdup(uid), "-", '_');
    g_autofree char *slice = g_strconcat("-pod", escaped, ".slice", NULL);

    for (guint i = 0; i < folders->len; i++)
        if (g_str_has_suffix(folders->pdata[i], plain) ||
            g_str_has_suffix(folders->pdata[i], slice))
            return folders->pdata[i];
    return NULL;
}

/* Logs outlive their pod, and its cgroup does not. `names` gets each running pod that fits. */
static const char *find_by_name(const GPtrArray *folders, const char *pattern, GPtrArray *names)
{
    g_autoptr(GPtrArray) logs = fl_list_folder(LOG_FOLDER, "");
    const char *found = NULL;

    for (guint i = 0; i < logs->len; i++) {
        g_auto(GStrv) parts = g_strsplit(strrchr(logs->pdata[i], '/') + 1, "_", 3);
        g_autofree char *name =
            g_strv_length(parts) == 3 ? g_strconcat(parts[0], "/", parts[1], NULL) : NULL;
        const char *folder =
            name && g_pattern_match_simple(pattern, name) ? find_cgroup(folders, parts[2]) : NULL;
        if (folder)
            g_ptr_array_add(names, g_steal_pointer(&name));
        found = folder ? folder : found;
    }
    return found;
}

char *fl_pods_find(const char *pod, GError **error)
{
    g_autoptr(fl_cgroup) own = fl_hierarchy_find(NULL, error);
    const char *own_folder = own ? own->folders[own->version == 2 ? FL_CPUACCT : FL_MEMORY] : NULL;
    g_autofree char *top = own_folder ? fl_cgroup_top(own_folder) : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *wanted = g_strstrip(g_ascii_strdown(pod, -1));

    if (!own)
        return NULL;
    g_autoptr(GPtrArray) folders = top ? fl_cgroup_list_tree(top) : g_ptr_array_new();
    const char *folder =
        strchr(wanted, '/') ? find_by_name(folders, wanted, names) : find_cgroup(folders, wanted);
    g_autofree char *listed = fl_join_words(names, "and");
    if (names->len > 1)
        (void)fl_unsupported(error, "the pod \"%s\" fits %s on this node; name one of them", pod,
                             listed);
    else if (!folder)
        (void)fl_unsupported(
            error,
            "no pod \"%s\" runs on this node; give NAMESPACE/NAME or a UID, and "
            "run faultlab where it does, with the node's /sys/fs/cgroup and " LOG_FOLDER,
            pod);
    else
        return g_strdup(folder);
    return NULL;
}
