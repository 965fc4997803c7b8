#include "plugins/kit/processes.h"

#include "lib/io.h"
#include "lib/text.h"

#include <math.h>

GArray *fl_processes_list(const struct fl_trial *trial)
{
    GArray *pids = g_array_new(false, false, sizeof(int));
    g_autofree char *text = NULL;

    g_file_get_contents(trial->cgroup_procs, &text, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        int pid = (int)g_ascii_strtoll(*line, NULL, 10);
        if (pid > 0)
            g_array_append_val(pids, pid);
    }
    return pids;
}

double fl_processes_count_threads(const struct fl_trial *trial)
{
    g_autoptr(GArray) pids = fl_processes_list(trial);
    double total = 0;

    for (guint i = 0; i < pids->len; i++)
        total += fl_process_count_threads(g_array_index(pids, int, i));
    return total > 0 ? total : NAN;
}

double fl_processes_count_read_bytes(const struct fl_trial *trial)
{
    g_autoptr(GArray) pids = fl_processes_list(trial);
    double total = pids->len ? 0 : NAN;

    for (guint i = 0; i < pids->len; i++) {
        int pid = g_array_index(pids, int, i);
        g_autofree char *counts = fl_process_read(pid, "io");
        if (counts || fl_process_is_alive(pid))
            total += counts ? fl_number_after(counts, "read_bytes:") : NAN;
    }
    return total;
}

double fl_process_count_threads(int pid)
{
    g_autofree char *status = fl_process_read(pid, "status");

    return status ? fmax(fl_number_after(status, "Threads:"), 0) : 0;
}

bool fl_process_has_thread(int pid, const char *name)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GPtrArray) threads = fl_list_folder(folder, "");

    for (guint i = 0; i < threads->len; i++) {
        g_autofree char *actual = fl_read_kernel_file(threads->pdata[i], "comm");
        if (fl_streq(actual, name))
            return true;
    }
    return false;
}

char *fl_process_read(int pid, const char *name)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d", pid);

    return fl_read_kernel_file(folder, name);
}

char *fl_process_find_mapping(int pid, const char *part)
{
    g_autofree char *maps = fl_process_read(pid, "maps");
    const char *found = maps ? strstr(maps, part) : NULL;

    if (!found)
        return NULL;
    const char *line = memrchr(maps, '\n', (size_t)(found - maps));
    const char *path = strchr(line ? line : maps, '/');
    return path ? g_strndup(path, strcspn(path, "\n")) : NULL;
}

GPtrArray *fl_process_list_open(int pid)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GPtrArray) links = fl_list_folder(folder, "");
    GPtrArray *targets = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < links->len; i++) {
        char *target = g_file_read_link(links->pdata[i], NULL);
        if (target)
            g_ptr_array_add(targets, target);
    }
    return targets;
}

bool fl_process_catches(int pid, int signal_number)
{
    static const char label[] = "\nSigCgt:";
    g_autofree char *status = fl_process_read(pid, "status");
    const char *mask = status ? strstr(status, label) : NULL;

    return mask && g_ascii_strtoull(mask + strlen(label), NULL, 16) >> (signal_number - 1) & 1;
}

bool fl_process_is_alive(int pid)
{
    g_autofree char *status = fl_process_read(pid, "status");

    return status && !strstr(status, "\nState:\tZ");
}
