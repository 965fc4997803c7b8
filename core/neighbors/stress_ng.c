/* stress-ng as a neighbor. It reports only as it ends, so until then its cgroup speaks for it. */
#include "core/neighbors/tool.h"
#include "lib/result.h"

#include "containers/counters.h"
#include "lib/io.h"
#include "lib/text.h"

#include <math.h>

#define REPORT_FILE "report.yaml"

/* The share of vm-bytes that must be in memory before the workers count as working. */
static const double FILLED_SHARE = 0.9;

enum {
    WORKERS_MAX = 256,
    VM_DEFAULT_BYTES = 256 << 20,
};

static const char *const stressors[] = {"cpu", "matrix", "memcpy", "cache", "vm", NULL};

/* clang-format off */
static const struct fl_field options[] = {
    {"cpu", FL_FIELD_COUNT, .min = 1, .max = WORKERS_MAX, .help = "Workers that compute."},
    {"cpu-load", FL_FIELD_COUNT, .min = 10, .max = 100,
     .help = "The percentage of its time that each of them is busy."},
    {"cpu-method", FL_FIELD_CHOICE,
     .choices = FL_WORDS("all", "ackermann", "bitops", "crc16", "double", "fft", "fibonacci",
                         "float", "int32", "int64", "loop", "matrixprod", "pi", "prime",
                         "queens", "sieve", "sqrt", "trig"),
     .help = "What they compute; by default all in turn."},
    {"matrix", FL_FIELD_COUNT, .min = 1, .max = WORKERS_MAX,
     .help = "Workers that do floating-point matrix operations."},
    {"memcpy", FL_FIELD_COUNT, .min = 1, .max = WORKERS_MAX, .help = "Workers that copy memory."},
    {"cache", FL_FIELD_COUNT, .min = 1, .max = WORKERS_MAX,
     .help = "Workers that thrash the CPU caches."},
    {"vm", FL_FIELD_COUNT, .min = 1, .max = WORKERS_MAX,
     .help = "Workers that fill memory, hold it and keep rewriting it."},
    {"vm-bytes", FL_FIELD_TOOL_SIZE, .min = 4 << 20, .max = 1LL << 40,
     .help = "The memory that they hold together; 256Mi by default."},
    {0},
};
/* clang-format on */

static const struct fl_metric metrics[] = {
    {"operations", "count", NULL, "Bogo operations of all its stressors together."},
    {"operations_per_second", "count", NULL, "Bogo operations for each second of real time."},
    {0},
};

static int count_workers(const cJSON *given)
{
    int workers = 0;

    for (const char *const *stressor = stressors; *stressor; stressor++)
        workers += (int)fl_json_number(given, *stressor, 0);
    return workers;
}

static bool check(const cJSON *given, GError **error)
{
    FL_JSON_EACH (option, given) {
        g_autofree char *stressor = g_strndup(option->string, strcspn(option->string, "-"));
        if (!fl_json_get(given, stressor))
            return fl_fail(error, "%s has no workers to apply to; add \"%s\": 1", option->string,
                           stressor);
    }
    return count_workers(given) > 0 ||
           fl_fail(error, "it would do nothing; add options such as {\"cpu\": 2} or {\"vm\": 1}");
}

static int64_t memory_bytes(const cJSON *given)
{
    return fl_json_get(given, "vm") ? (int64_t)fl_json_number(given, "vm-bytes", VM_DEFAULT_BYTES)
                                    : 0;
}

/* Without the two OOM options it would hide a worker's death by starting another. */
static void add_arguments(const struct fl_tool_job *job, GStrvBuilder *argv)
{
    g_strv_builder_add_many(argv, "--oomable", "--no-oom-adjust", "--metrics",
                            "--yaml=" REPORT_FILE, NULL);
    fl_tool_add_number(argv, "timeout", job->limit_seconds);
    /* By default, it may rest for seconds at a time. */
    if (fl_json_get(job->options, "cpu-load"))
        g_strv_builder_add(argv, "--cpu-load-slice=10");
    if (memory_bytes(job->options))
        g_strv_builder_add_many(argv, "--vm-keep", "--vm-populate", "--no-madvise", NULL);
}

static int count_processes(const fl_cgroup *cgroup)
{
    g_auto(GStrv) members = fl_cgroup_members(cgroup->folders[FL_MEMORY]);

    return (int)g_strv_length(members);
}

static bool progress(struct fl_tool_job *job, double *ret_work, GError **error)
{
    /* Beside the workers there is their parent, and each vm worker has a child. */
    int expected = 1 + count_workers(job->options) + (int)fl_json_number(job->options, "vm", 0);
    double wanted_bytes = FILLED_SHARE * (double)memory_bytes(job->options);
    int processes = count_processes(job->cgroup);

    if (processes > 0 && processes < job->processes)
        return fl_fail(error, "lost a worker, which was skipped or ended early; see its log");
    /* Only CPU time that is used after all have started is the workers' own. */
    *ret_work = job->processes ? fl_counters_now(job->cgroup, "cpu_time") : 0;
    job->work_counted = fl_now();
    if (!job->processes && processes >= expected &&
        fl_counters_anon_bytes(job->cgroup) >= wanted_bytes)
        job->processes = expected;
    return true;
}

/* The number after `key` in a stressor's part of the report, or NaN. */
static double figure_of(const char *yaml, const char *stressor, const char *key)
{
    g_autofree char *heading = g_strdup_printf("- stressor: %s\n", stressor);
    const char *part = strstr(yaml, heading);
    const char *line = part ? strstr(part, key) : NULL;

    return line ? g_ascii_strtod(line + strlen(key), NULL) : NAN;
}

/* It exits with 0 after skipping a stressor, so only the report tells. */
static bool report(const struct fl_tool_job *job, cJSON *figures, GError **error)
{
    g_autofree char *path = g_build_filename(job->folder, REPORT_FILE, NULL);
    g_autoptr(GString) yaml = fl_read_regular(path, FL_MIB, NULL);
    double operations = 0;
    double rate = 0;

    if (!yaml)
        return fl_fail(error, "left no report; see its log");
    for (const char *const *stressor = stressors; *stressor; stressor++) {
        if (!fl_json_get(job->options, *stressor))
            continue;
        double done = figure_of(yaml->str, *stressor, " bogo-ops:");
        /* One operation of vm is a pass over all its memory, and holding that is work too. */
        if (!(done >= 0) || (done == 0 && !fl_streq(*stressor, "vm")))
            return fl_fail(error,
                           "did no work: its %s stressor was skipped or completed no operation; "
                           "see its log, or lengthen the window",
                           *stressor);
        operations += done;
        rate += figure_of(yaml->str, *stressor, " bogo-ops-per-second-real-time:");
    }
    fl_tool_put_figure(figures, "operations", operations);
    fl_tool_put_figure(figures, "operations_per_second", rate);
    return true;
}

const struct fl_tool fl_tool_stress_ng = {
    .name = "stress-ng",
    .summary = "Keeps CPUs, their caches or memory busy",
    .options = options,
    .metrics = metrics,
    .check = check,
    .memory_bytes = memory_bytes,
    .add_arguments = add_arguments,
    .progress = progress,
    .pace_series = FL_SERIES_NEIGHBOR_CPU,
    .report = report,
};
