#include "plugins/kit/usage.h"

#include "lib/cpu_waits.h"
#include "plugins/kit/counters.h"
#include "plugins/kit/processes.h"

#include <math.h>

struct fl_usage fl_usage_take(const struct fl_trial *trial, const struct fl_process *jvm)
{
    g_autoptr(GArray) pids = fl_processes_list(trial);
    g_autofree char *path = jvm ? fl_perf_locate(jvm) : NULL;
    g_autoptr(GString) counters = fl_perf_snapshot(path);

    return (struct fl_usage){
        .cpu_waits = fl_cpu_waits_take(pids),
        .zip_opens = fl_perf_value(counters, "sun.zip.zipFiles"),
        .zip_open_nanos = fl_perf_value(counters, "sun.zip.zipFile.openTime"),
    };
}

void fl_record_if_known(const struct fl_host *host, const char *metric, double value)
{
    if (!isnan(value))
        host->number(metric, value);
}

void fl_usage_record(const struct fl_host *host, struct fl_usage before, struct fl_usage after)
{
    fl_record_if_known(host, "cpu_wait_time",
                       fl_cpu_waits_between(before.cpu_waits, after.cpu_waits));
    fl_record_if_known(host, "zip_opens", after.zip_opens - before.zip_opens);
    fl_record_if_known(host, "zip_open_time", (after.zip_open_nanos - before.zip_open_nanos) / 1e9);
    g_hash_table_unref(before.cpu_waits);
    g_hash_table_unref(after.cpu_waits);
}

double fl_usage_sample_threads(const struct fl_host *host, const struct fl_trial *trial)
{
    double threads = fl_processes_count_threads(trial);

    if (!isnan(threads))
        host->point("threads", threads);
    return threads;
}

bool fl_usage_record_threads(const struct fl_host *host, const struct fl_trial *trial,
                             GError **error)
{
    double threads = fl_usage_sample_threads(host, trial);

    fl_record_if_known(host, "threads", threads);
    return !isnan(threads) || fl_fail(error, "the server has gone");
}
