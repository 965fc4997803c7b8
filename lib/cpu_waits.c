#include "lib/cpu_waits.h"

#include "lib/io.h"

#include <math.h>

/* A thread's schedstat has its time on a CPU, and then its time waiting for one. */
static void read_cpu_waits(int pid, GHashTable *waits)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GPtrArray) threads = fl_list_folder(folder, "");

    for (guint i = 0; i < threads->len; i++) {
        g_autofree char *times = fl_read_kernel_file(threads->pdata[i], "schedstat");
        const char *second = times ? strchr(times, ' ') : NULL;
        if (second)
            g_hash_table_insert(waits, g_strdup(threads->pdata[i]),
                                g_memdup2(&(double){g_ascii_strtod(second, NULL)}, sizeof(double)));
    }
}

GHashTable *fl_cpu_waits_take(const GArray *pids)
{
    GHashTable *waits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (guint i = 0; i < pids->len; i++)
        read_cpu_waits(g_array_index(pids, int, i), waits);
    return waits;
}

double fl_cpu_waits_between(GHashTable *before, GHashTable *after)
{
    double nanos = g_hash_table_size(after) ? 0 : NAN;
    GHashTableIter cursor;
    void *thread;
    void *total;

    g_hash_table_iter_init(&cursor, after);
    while (g_hash_table_iter_next(&cursor, &thread, &total)) {
        const double *earlier = g_hash_table_lookup(before, thread);
        nanos += *(double *)total - (earlier ? *earlier : 0);
    }
    return nanos / 1e9;
}
