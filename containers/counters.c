#include "containers/counters.h"

#include "lib/io.h"

#include <math.h>
#include <unistd.h>

static const double CHARGE_BATCH_PAGES = 64;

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

static const struct counter shared_memory = {
    NULL,
    FL_MEMORY,
    false,
    {"memory.stat", "total_shmem ", 1, false},
    {"memory.stat", "shmem ", 1, false},
};

static const struct counter major_faults = {
    "major_faults",
    FL_MEMORY,
    false,
    {"memory.stat", "total_pgmajfault ", 1, false},
    {"memory.stat", "pgmajfault ", 1, false},
};

static double find_number(const char *text, const char *key)
{
    if (!key)
        return g_ascii_isdigit(text[0]) ? g_ascii_strtod(text, NULL) : NAN;
    for (const char *at = text; (at = strstr(at, key)); at++)
        if (at == text || g_ascii_isspace(at[-1]))
            return g_ascii_strtod(at + strlen(key), NULL);
    return NAN;
}

static bool lies_on_others(const char *devices_folder, const char *line)
{
    g_autofree char *beneath =
        g_strdup_printf("%s/%.*s/slaves", devices_folder, (int)strcspn(line, " "), line);
    g_autoptr(GPtrArray) others = fl_list_folder(beneath, "");

    return others->len > 0;
}

double fl_counters_sum_devices(const char *text, const char *key, const char *devices_folder)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    double of_disks = NAN;
    double of_largest_layer = NAN;

    for (char **line = lines; *line; line++) {
        double value = find_number(*line, key);
        if (isnan(value))
            continue;
        if (lies_on_others(devices_folder, *line))
            of_largest_layer = fmax(of_largest_layer, value);
        else
            of_disks = fmax(of_disks, 0) + value;
    }
    return fmax(of_disks, of_largest_layer);
}

static double read_counter(const fl_cgroup *cgroup, const struct counter *counter)
{
    const struct source *source = cgroup->version == 2 ? &counter->v2 : &counter->v1;
    g_autofree char *text =
        source->file ? fl_cgroup_read(cgroup, counter->controller, source->file) : NULL;

    if (!text)
        return NAN;
    if (!source->is_summed)
        return find_number(text, source->key) / source->per_unit;
    double sum = fl_counters_sum_devices(text, source->key, "/sys/dev/block");
    /* v2 counts from the start, and lists a device only once it has been used. */
    return cgroup->version == 2 && isnan(sum) ? 0 : sum;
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

/* v2 passes refused forks up from the kernel that added pids.events.local, 6.11. */
bool fl_counters_is_local(const fl_cgroup *cgroup, const char *metric)
{
    if (g_str_equal(metric, "pids_refused")) {
        g_autofree char *local = fl_cgroup_read(cgroup, FL_PIDS, "pids.events.local");
        return cgroup->version == 1 || !local;
    }
    return g_str_has_prefix(metric, "throttled_") ||
           (cgroup->version == 1 && g_str_equal(metric, "oom_kills"));
}

double fl_counters_of_tree(const fl_cgroup *cgroup, const char *metric)
{
    const struct counter *counter = counter_named(metric);
    double total = fl_counters_now(cgroup, metric);

    if (isnan(total) || !fl_counters_is_local(cgroup, metric))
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

    return text ? find_number(text, source->key) / source->per_unit : NAN;
}

static double read_number(const fl_cgroup *cgroup, enum fl_controller controller, const char *file,
                          const char *key)
{
    g_autofree char *text = fl_cgroup_read(cgroup, controller, file);

    return text ? find_number(text, key) : NAN;
}

struct periods {
    double all;
    double throttled;
};

GHashTable *fl_counters_take_periods(const fl_cgroup *cgroup)
{
    GHashTable *by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) folders =
        cgroup->folders[FL_CPU] ? fl_cgroup_list_tree(cgroup->folders[FL_CPU]) : NULL;

    for (guint i = 0; folders && i < folders->len; i++) {
        g_autofree char *text = fl_read_kernel_file(folders->pdata[i], "cpu.stat");
        if (!text)
            continue;
        struct periods periods = {find_number(text, "nr_periods "),
                                  find_number(text, "nr_throttled ")};
        g_hash_table_insert(by_folder, g_strdup(folders->pdata[i]),
                            g_memdup2(&periods, sizeof periods));
    }
    return by_folder;
}

double fl_counters_throttled_share(GHashTable *before, GHashTable *after)
{
    GHashTableIter cursor;
    double worst = NAN;
    void *folder;
    void *value;

    g_hash_table_iter_init(&cursor, after);
    while (g_hash_table_iter_next(&cursor, &folder, &value)) {
        const struct periods *now = value;
        const struct periods *found = before ? g_hash_table_lookup(before, folder) : NULL;
        struct periods then = found && found->all <= now->all ? *found : (struct periods){0};
        double periods = now->all - then.all;
        /* The kernel counts no period while a cgroup is idle. */
        worst = fmax(worst, periods == 0 ? 0 : (now->throttled - then.throttled) / periods);
    }
    return worst;
}

double fl_counters_anon_bytes(const fl_cgroup *cgroup)
{
    return read_counter(cgroup, &anon_memory) + fmax(read_counter(cgroup, &shared_memory), 0);
}

/*
 * On v1, the limit with swap is met first. Some kernels do not count its failures, so its peak has
 * to tell, which may fall short by one batch of pages.
 */
static bool has_met_v1_limit(const fl_cgroup *cgroup)
{
    double peak_bytes = read_number(cgroup, FL_MEMORY, "memory.memsw.max_usage_in_bytes", NULL);

    return read_number(cgroup, FL_MEMORY, "memory.failcnt", NULL) != 0 ||
           read_number(cgroup, FL_MEMORY, "memory.memsw.failcnt", NULL) > 0 ||
           peak_bytes + CHARGE_BATCH_PAGES * getpagesize() >=
               read_number(cgroup, FL_MEMORY, "memory.memsw.limit_in_bytes", NULL);
}

bool fl_counters_was_killed_from_above(const fl_cgroup *cgroup)
{
    if (!(fl_counters_now(cgroup, "oom_kills") > 0))
        return false;
    return cgroup->version == 2 ? read_number(cgroup, FL_MEMORY, "memory.events", "oom ") == 0
                                : !has_met_v1_limit(cgroup);
}
