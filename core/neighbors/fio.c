/* fio as a neighbor. It prints a JSON report many times a second, which shows that it works. */
#include "core/neighbors/tool.h"
#include "lib/result.h"

#include "lib/io.h"
#include "lib/text.h"

#include <math.h>

enum {
    SECTOR_BYTES = 512,
    FILE_DEFAULT_BYTES = 32 << 20,
};

/* clang-format off */
static const struct fl_field options[] = {
    {"rw", FL_FIELD_CHOICE, .fallback = "randread",
     .choices = FL_WORDS("read", "write", "randread", "randwrite", "rw", "readwrite", "randrw"),
     .help = "The access pattern."},
    {"rwmixread", FL_FIELD_COUNT, .min = 0, .max = 100,
     .help = "The percentage of reads in a mixed pattern."},
    {"bs", FL_FIELD_TOOL_SIZE, .fallback = "4k", .min = SECTOR_BYTES, .max = 16 << 20,
     .help = "The size of one operation."},
    {"size", FL_FIELD_TOOL_SIZE, .min = 64 << 10, .max = 1LL << 36,
     .help = "The size of its file; by default 32Mi, or less on a small disk."},
    {"iodepth", FL_FIELD_COUNT, .min = 1, .max = 1024,
     .help = "Operations in flight for each job; 1 by default."},
    {"numjobs", FL_FIELD_COUNT, .min = 1, .max = 64, .help = "Jobs, which share the file."},
    {"ioengine", FL_FIELD_CHOICE, .fallback = "libaio",
     .choices = FL_WORDS("libaio", "io_uring", "psync", "sync"),
     .help = "How it issues operations."},
    {"direct", FL_FIELD_SWITCH, .fallback = "1",
     .help = "Whether to bypass the page cache, which would otherwise serve most operations."},
    {"fsync", FL_FIELD_COUNT, .min = 0, .max = 1e6, .help = "Calls fsync after so many writes."},
    {"fdatasync", FL_FIELD_COUNT, .min = 0, .max = 1e6, .help = "Likewise for fdatasync."},
    {"rate_iops", FL_FIELD_COUNT, .min = 10, .max = 1e7,
     .help = "The most reads a second, and the most writes, for each job."},
    {"rate", FL_FIELD_TOOL_SIZE, .min = 64 << 10, .max = 1LL << 36,
     .help = "Likewise in bytes."},
    {0},
};
/* clang-format on */

static const struct fl_metric metrics[] = {
    {"iops", "count", NULL, "Reads and writes completed a second."},
    {"operations", "count", NULL, "Reads and writes completed."},
    {"bytes", "bytes", NULL, "Bytes read and written."},
    {"bandwidth", "bytes", NULL, "Bytes read and written a second."},
    {"latency_mean", "seconds", NULL, "The mean time from submission to completion."},
    {"latency_p99", "seconds", NULL,
     "The 99th percentile of the time from submission to completion."},
    {0},
};

static bool check(const cJSON *given, GError **error)
{
    const char *engine = fl_json_string(given, "ioengine");
    double block_bytes = fl_json_number(given, "bs", 0);

    if (g_str_has_suffix(engine, "sync") && fl_json_number(given, "iodepth", 1) > 1)
        return fl_fail(error,
                       "%s has one operation in flight, whatever iodepth says; use numjobs, "
                       "or the ioengine libaio",
                       engine);
    if (fl_json_get(given, "rate") && fl_json_get(given, "rate_iops"))
        return fl_fail(error, "fio takes rate or rate_iops, not both; remove one");
    if (fmod(block_bytes, SECTOR_BYTES) != 0)
        return fl_fail(error,
                       "bs is not a whole number of sectors; use a multiple of %d, such as "
                       "\"4k\"",
                       SECTOR_BYTES);
    return block_bytes <= fl_json_number(given, "size", INFINITY) ||
           fl_fail(error, "bs is larger than the file; raise size");
}

static int64_t file_bytes(const cJSON *given, int64_t share_bytes)
{
    double fitting = fmin(FILE_DEFAULT_BYTES, (double)share_bytes / 4);

    return (int64_t)fl_json_number(given, "size", fmax(fitting, fl_json_number(given, "bs", 0)));
}

static double in_flight(const cJSON *given)
{
    return fl_json_number(given, "iodepth", 1) * fl_json_number(given, "numjobs", 1);
}

static int64_t memory_bytes(const cJSON *given)
{
    return (int64_t)(in_flight(given) * fl_json_number(given, "bs", 0));
}

static double queue_seconds(const cJSON *given, const struct fl_disk *disk)
{
    return fmax(
        disk->iops ? in_flight(given) / (double)disk->iops : 0,
        disk->bytes_per_second ? (double)memory_bytes(given) / (double)disk->bytes_per_second : 0);
}

/* The clock source spares it a calibration that delays its start. */
static void add_arguments(const struct fl_tool_job *job, GStrvBuilder *argv)
{
    g_strv_builder_add_many(argv, "--output-format=json", "--status-interval=50ms", "--eta=never",
                            "--name=neighbor", "--filename=" FL_TOOL_FILE, "--allow_file_create=0",
                            "--thread", "--time_based", "--group_reporting", "--disk_util=0",
                            "--unified_rw_reporting=1", "--lat_percentiles=1",
                            "--percentile_list=99", "--clocksource=clock_gettime", NULL);
    fl_tool_add_number(argv, "runtime", job->limit_seconds);
}

static const cJSON *totals_in(const cJSON *status)
{
    return fl_json_get(fl_json_first(fl_json_get(status, "jobs")), "mixed");
}

/* Its total_ios and iops count operations in flight too. Only a completed one has a latency. */
static double completed_in(const cJSON *status)
{
    return fl_json_number(fl_json_get(totals_in(status), "lat_ns"), "N", 0);
}

/* A report runs from a line "{" to a line "}". One that a note has broken into goes to the log. */
static void sift(struct fl_tool_job *job, GString *output)
{
    GString *unread = job->unread;

    g_string_append_len(unread, output->str, (gssize)output->len);
    g_string_truncate(output, 0);
    for (;;) {
        bool is_report = g_str_has_prefix(unread->str, "{\n") && unread->len < FL_MIB;
        const char *ending = is_report ? "\n}\n" : "\n";
        const char *end = strstr(unread->str, ending);
        if (!end)
            return;
        size_t length = (size_t)(end - unread->str) + strlen(ending);
        g_autoptr(cJSON) status = is_report ? cJSON_ParseWithLength(unread->str, length) : NULL;
        if (!totals_in(status)) {
            g_string_append_len(output, unread->str, (gssize)length);
        } else if (!job->is_stopped) {
            cJSON_Delete(job->status);
            job->status = g_steal_pointer(&status);
        }
        g_string_erase(unread, 0, (gssize)length);
    }
}

/* With several jobs, fio carries on after one of them has failed. */
static bool progress(struct fl_tool_job *job, double *ret_work, GError **error)
{
    const cJSON *code = fl_json_get(fl_json_first(fl_json_get(job->status, "jobs")), "error");
    int cause = code ? code->valueint : 0;

    *ret_work = completed_in(job->status);
    job->work_counted = fl_json_number(job->status, "timestamp_ms", NAN) / 1000;
    return cause == 0 || fl_fail(error, "failed: %s; check its options", g_strerror(cause));
}

static bool report(const struct fl_tool_job *job, cJSON *figures, G_GNUC_UNUSED GError **error)
{
    const cJSON *latency = fl_json_get(totals_in(job->status), "lat_ns");
    double operations = completed_in(job->status) - completed_in(job->first_status);
    double bytes = operations * fl_json_number(job->options, "bs", NAN);
    double seconds = (fl_json_number(job->status, "timestamp_ms", NAN) -
                      fl_json_number(job->first_status, "timestamp_ms", NAN)) /
                     1000;
    const double values[] = {
        operations / seconds,
        operations,
        bytes,
        bytes / seconds,
        fl_json_number(latency, "mean", NAN) / 1e9,
        fl_json_number(fl_json_get(latency, "percentile"), "99.000000", NAN) / 1e9,
    };

    _Static_assert(G_N_ELEMENTS(values) + 1 == G_N_ELEMENTS(metrics), "one value a metric");
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        fl_tool_put_figure(figures, metrics[i].name, values[i]);
    return true;
}

const struct fl_tool fl_tool_fio = {
    .name = "fio",
    .summary = "Reads or writes a file of its own on the scratch disk",
    .options = options,
    .metrics = metrics,
    .check = check,
    .file_bytes = file_bytes,
    .queue_seconds = queue_seconds,
    .memory_bytes = memory_bytes,
    .add_arguments = add_arguments,
    .sift = sift,
    .progress = progress,
    .pace_series = FL_SERIES_NEIGHBOR_IO,
    .report = report,
};
