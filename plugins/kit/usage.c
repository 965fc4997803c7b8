#include "plugins/kit/usage.h"

#include "lib/io.h"
#include "lib/jvm/counters.h"

#include <math.h>

/* A thread's schedstat has its time on a CPU, and then its time waiting for one. */
static GHashTable *read_cpu_waits(const struct fl_process *server)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", server->pid);
    g_autoptr(GPtrArray) threads = fl_list_folder(folder, "");
    GHashTable *waits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (guint i = 0; i < threads->len; i++) {
        g_autofree char *times = fl_read_kernel_file(threads->pdata[i], "schedstat");
        const char *second = times ? strchr(times, ' ') : NULL;
        if (second)
            g_hash_table_insert(waits, g_strdup(threads->pdata[i]),
                                g_memdup2(&(double){g_ascii_strtod(second, NULL)}, sizeof(double)));
    }
    return waits;
}

/* Its /tmp also shows the host's files, where another JVM may have had the same PID. */
static GString *read_counters(const struct fl_process *jvm)
{
    g_autofree char *process = g_strdup_printf("/proc/%d", jvm->pid);
    g_autofree char *maps = fl_read_kernel_file(process, "maps");
    const char *path = maps ? strstr(maps, "/tmp/hsperfdata_") : NULL;

    if (!path)
        return NULL;
    g_autofree char *file = g_strdup_printf("%s%.*s", jvm->root, (int)strcspn(path, "\n"), path);
    fl_auto_close int fd = fl_open_regular(file, NULL);
    return fd < 0 ? NULL : fl_read_all(fd, file, 4 * FL_MIB, NULL);
}

/* From JDK 11, these counters appear only with the first open. */
static double zip_counter(const GString *counters, const char *name)
{
    gint64 value = 0;

    return counters && fl_jvm_counter(counters->str, counters->len, name, &value) !=
                           FL_COUNTERS_UNREADABLE
               ? (double)value
               : NAN;
}

struct fl_usage fl_usage_take(const struct fl_process *server, bool counts_zip_opens)
{
    g_autoptr(GString) counters = counts_zip_opens ? read_counters(server) : NULL;

    return (struct fl_usage){
        .cpu_waits = read_cpu_waits(server),
        .zip_opens = zip_counter(counters, "sun.zip.zipFiles"),
        .zip_open_nanos = zip_counter(counters, "sun.zip.zipFile.openTime"),
    };
}

/* A thread that ended in between takes its count with it. */
static double sum_cpu_waits(GHashTable *before, GHashTable *after)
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
    return nanos;
}

void fl_record_if_known(const struct fl_host *host, const char *metric, double value)
{
    if (!isnan(value))
        host->number(metric, value);
}

void fl_usage_record(const struct fl_host *host, struct fl_usage before, struct fl_usage after)
{
    fl_record_if_known(host, "cpu_wait_time",
                       sum_cpu_waits(before.cpu_waits, after.cpu_waits) / 1e9);
    fl_record_if_known(host, "zip_opens", after.zip_opens - before.zip_opens);
    fl_record_if_known(host, "zip_open_time", (after.zip_open_nanos - before.zip_open_nanos) / 1e9);
    g_hash_table_unref(before.cpu_waits);
    g_hash_table_unref(after.cpu_waits);
}
