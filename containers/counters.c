#include "containers/counters.h"

#include "lib/io.h"

#include <math.h>

/* `key` is the text before the number; without one, the file is the number. */
struct source {
    const char *file;
    const char *key;
    double per_unit;
    bool is_summed; /* Over one line a device. */
};

static const struct counter {
    const char *metric;
    enum fl_controller controller;
    bool is_required;
    struct source v1;
    struct source v2;
} counters[] = {
    {"cpu_time",
     FL_CPUACCT,
     true,
     {"cpuacct.usage", NULL, 1e9, false},
     {"cpu.stat", "usage_usec ", 1e6, false}},
    {"throttled_periods",
     FL_CPU,
     true,
     {"cpu.stat", "nr_throttled ", 1, false},
     {"cpu.stat", "nr_throttled ", 1, false}},
    {"throttled_time",
     FL_CPU,
     true,
     {"cpu.stat", "throttled_time ", 1e9, false},
     {"cpu.stat", "throttled_usec ", 1e6, false}},
    {"oom_kills",
     FL_MEMORY,
     true,
     {"memory.oom_control", "oom_kill ", 1, false},
     {"memory.events", "oom_kill ", 1, false}},
    {"memory_peak",
     FL_MEMORY,
     false,
     {"memory.max_usage_in_bytes", NULL, 1, false},
     {"memory.peak", NULL, 1, false}},
    {"pids_peak", FL_PIDS, false, {"pids.peak", NULL, 1, false}, {"pids.peak", NULL, 1, false}},
    {"pids_refused",
     FL_PIDS,
     false,
     {"pids.events", "max ", 1, false},
     {"pids.events", "max ", 1, false}},
    {"io_read_bytes",
     FL_IO,
     false,
     {"blkio.throttle.io_service_bytes", "Read ", 1, true},
     {"io.stat", "rbytes=", 1, true}},
    {"io_write_bytes", FL_IO, false, {NULL, NULL, 0, false}, {"io.stat", "wbytes=", 1, true}},
    /* The first total in a pressure file is that of its "some" line. */
    {"cpu_pressure",
     FL_CPUACCT,
     false,
     {NULL, NULL, 0, false},
     {"cpu.pressure", "total=", 1e6, false}},
    {"memory_pressure",
     FL_CPUACCT,
     false,
     {NULL, NULL, 0, false},
     {"memory.pressure", "total=", 1e6, false}},
    {"io_pressure",
     FL_CPUACCT,
     false,
     {NULL, NULL, 0, false},
     {"io.pressure", "total=", 1e6, false}},
};

static const struct counter anon_memory = {
    NULL,
    FL_MEMORY,
    false,
    {"memory.stat", "total_rss ", 1, false},
    {"memory.stat", "anon ", 1, false},
};

static const struct counter major_faults = {
    "major_faults",
    FL_MEMORY,
    false,
    {"memory.stat", "total_pgmajfault ", 1, false},
    {"memory.stat", "pgmajfault ", 1, false},
};

static double find_number(const char *text, const struct source *source)
{
    double total = NAN;

    if (!source->key)
        return g_ascii_isdigit(text[0]) ? g_ascii_strtod(text, NULL) : NAN;
    for (const char *at = text; (at = strstr(at, source->key)); at++) {
        if (at != text && !g_ascii_isspace(at[-1]))
            continue;
        total = (isnan(total) ? 0 : total) + g_ascii_strtod(at + strlen(source->key), NULL);
        if (!source->is_summed)
            break;
    }
    return total;
}

static double read_counter(const fl_cgroup *cgroup, const struct counter *counter)
{
    const struct source *source = cgroup->version == 2 ? &counter->v2 : &counter->v1;
    g_autofree char *text =
        source->file ? fl_cgroup_read(cgroup, counter->controller, source->file) : NULL;
    double value = text ? find_number(text, source) / source->per_unit : NAN;

    /* v2 counts from the start, and lists a device only once it has been used. */
    return text && cgroup->version == 2 && source->is_summed && isnan(value) ? 0 : value;
}

bool fl_counters_read(const fl_cgroup *cgroup, cJSON *metrics, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        double value = read_counter(cgroup, &counters[i]);
        if (!isnan(value))
            fl_json_put_number(metrics, counters[i].metric, value);
        else if (counters[i].is_required)
            return fl_fail(error, "the kernel gave no counter for %s", counters[i].metric);
    }
    return true;
}

static const struct counter *counter_named(const char *metric)
{
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        if (g_str_equal(counters[i].metric, metric))
            return &counters[i];
    return g_str_equal(major_faults.metric, metric) ? &major_faults : NULL;
}

double fl_counters_now(const fl_cgroup *cgroup, const char *metric)
{
    const struct counter *counter = counter_named(metric);

    return counter ? read_counter(cgroup, counter) : NAN;
}

/* The others take in what happens beneath the cgroup by themselves. */
static bool is_local(const char *metric, int cgroup_version)
{
    return g_str_has_prefix(metric, "throttled_") ||
           (cgroup_version == 1 &&
            (g_str_equal(metric, "oom_kills") || g_str_equal(metric, "pids_refused")));
}

double fl_counters_of_tree(const fl_cgroup *cgroup, const char *metric)
{
    const struct counter *counter = counter_named(metric);
    double total = fl_counters_now(cgroup, metric);

    if (isnan(total) || !is_local(metric, cgroup->version))
        return total;
    g_autoptr(GPtrArray) folders = fl_cgroup_list_tree(cgroup->folders[counter->controller]);
    for (guint i = 1; i < folders->len; i++) {
        fl_cgroup child = {.version = cgroup->version};
        child.folders[counter->controller] = folders->pdata[i];
        total += fmax(read_counter(&child, counter), 0);
    }
    return total;
}

double fl_counters_of_host(const char *metric)
{
    g_autofree char *resource = g_strndup(metric, strcspn(metric, "_"));
    g_autofree char *text = fl_read_kernel_file("/proc/pressure", resource);
    const struct source *source = &counter_named(metric)->v2;

    return text ? find_number(text, source) / source->per_unit : NAN;
}

double fl_counters_cpu_periods(const fl_cgroup *cgroup)
{
    static const struct source source = {"cpu.stat", "nr_periods ", 1, false};

    return read_counter(cgroup, &(struct counter){NULL, FL_CPU, false, source, source});
}

double fl_counters_anon_bytes(const fl_cgroup *cgroup)
{
    return read_counter(cgroup, &anon_memory);
}

bool fl_counters_was_killed_from_above(const fl_cgroup *cgroup)
{
    /* On v1, a limit with swap is met first and has a counter of its own. */
    static const struct counter limit_met[] = {
        {NULL,
         FL_MEMORY,
         false,
         {"memory.failcnt", NULL, 1, false},
         {"memory.events", "oom ", 1, false}},
        {NULL, FL_MEMORY, false, {"memory.memsw.failcnt", NULL, 1, false}, {NULL, NULL, 0, false}},
    };

    return fl_counters_now(cgroup, "oom_kills") > 0 && read_counter(cgroup, &limit_met[0]) == 0 &&
           !(read_counter(cgroup, &limit_met[1]) > 0);
}
