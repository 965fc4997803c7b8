/*
 * Symptom: more GC threads make pauses longer.
 * Cause: they get their tasks one by one through a monitor, and the pause lasts until all have.
 * Evidence: the waits for that monitor, the context switches, and where the heap's pages lie.
 */
#include "lib/io.h"
#include "lib/text.h"
#include "plugins/gc-scavenger/collector/settings.h"
#include "plugins/kit/gc.h"
#include "plugins/kit/metric_lines.h"

#include <math.h>

#define COLLECTOR "gc-scavenger/collector"
#define PAUSE_PREFIX "pause "

struct config {
    int64_t gc_threads;
    const char *queue;
    const char *termination;
    const char *placement;
    int64_t eden_bytes;
    int64_t survivor_bytes;
    int64_t old_bytes;
    const char *verify;
    struct fl_mutators mutators;
};

static const struct fl_option options[] = {
    {.name = "gc_threads",
     .type = FL_OPTION_COUNT,
     .offset = offsetof(struct config, gc_threads),
     .fallback = "2",
     .min = 1,
     .max = GC_THREADS_MAX,
     .help = "Threads that copy in parallel."},
    {.name = "queue",
     .type = FL_OPTION_CHOICE,
     .offset = offsetof(struct config, queue),
     .fallback = "locked",
     .choices = (const char *const[]){QUEUE_NAMES, NULL},
     .help = "How they get their tasks."},
    {.name = "termination",
     .type = FL_OPTION_CHOICE,
     .offset = offsetof(struct config, termination),
     .fallback = "barrier",
     .choices = (const char *const[]){TERMINATION_NAMES, NULL},
     .help = "How a collection ends."},
    {.name = "placement",
     .type = FL_OPTION_CHOICE,
     .offset = offsetof(struct config, placement),
     .fallback = "first-touch",
     .choices = (const char *const[]){PLACEMENT_NAMES, NULL},
     .help = "How the heap is spread over NUMA nodes."},
    {.name = "eden",
     .type = FL_OPTION_BYTES,
     .offset = offsetof(struct config, eden_bytes),
     .fallback = "16Mi",
     .min = 1 << 18,
     .max = 0x1p36,
     .help = "A collection starts when it is full."},
    {.name = "survivor",
     .type = FL_OPTION_BYTES,
     .offset = offsetof(struct config, survivor_bytes),
     .fallback = "8Mi",
     .min = 1 << 16,
     .max = 0x1p36,
     .help = "Each survivor space. What does not fit is promoted at once."},
    {.name = "old",
     .type = FL_OPTION_BYTES,
     .offset = offsetof(struct config, old_bytes),
     .fallback = "64Mi",
     .min = 1 << 20,
     .max = 0x1p36,
     .help = "The old space. It is never collected, so it must hold all that is promoted."},
    {.name = "verify",
     .type = FL_OPTION_CHOICE,
     .offset = offsetof(struct config, verify),
     .fallback = "end",
     .choices = (const char *const[]){VERIFY_NAMES, NULL},
     .help = "Compares the heap with its model at the end, or after each pause too."},
    FL_MUTATOR_OPTIONS(offsetof(struct config, mutators)),
    {0},
};

static const struct fl_metric metrics[] = {
    FL_GC_METRICS,
    {"lock_waits", "count", "lower", "Times that a thread queued for one of the monitors."},
    {"lock_wait_time", "seconds", "lower", "How long threads queued for the monitors, summed."},
    {"context_switches", "count", "lower",
     "Context switches of all threads, while the mutators had work."},
    {"steals", "count", NULL, "References that one GC thread took from another's deque."},
    {"termination_time", "seconds", "lower", "Time spent out of work, summed over GC threads."},
    {"bytes_copied", "bytes", NULL, "Bytes copied to a survivor space or to the old space."},
    {"bytes_promoted", "bytes", NULL, "Bytes copied to the old space."},
    {"numa_nodes", "count", NULL, "The nodes whose memory the collector may use."},
    {"node_imbalance", "fraction", "lower",
     "How far the most uneven node's count of heap pages is from an even share, over that share."},
    {"verifications", "count", NULL, "Times that the heap was found to equal its model."},
    {0},
};

static const struct fl_need needs[] = {
    {FL_NEED_FILE, COLLECTOR, "make"},
    {0},
};

struct output {
    const struct fl_host *host;
    fl_pauses *pauses;
    GString *other_lines;
};

static GStrv command_line(const struct fl_trial *trial)
{
    const struct config *config = trial->config;
    g_autofree char *program = g_build_filename(trial->plugin_dir, COLLECTOR, NULL);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

    g_strv_builder_add(argv, program);
    fl_gc_add_number(argv, "gc_threads", config->gc_threads);
    fl_gc_add_setting(argv, "queue", config->queue);
    fl_gc_add_setting(argv, "termination", config->termination);
    fl_gc_add_setting(argv, "placement", config->placement);
    fl_gc_add_number(argv, "eden", config->eden_bytes);
    fl_gc_add_number(argv, "survivor", config->survivor_bytes);
    fl_gc_add_number(argv, "old", config->old_bytes);
    fl_gc_add_setting(argv, "verify", config->verify);
    fl_gc_add_mutators(argv, &config->mutators);
    return g_strv_builder_end(argv);
}

static void read_line(const struct fl_log_line *line, void *data)
{
    struct output *output = data;
    struct fl_gc_pause pause = {.user_seconds = NAN, .system_seconds = NAN};

    if (g_str_has_prefix(line->text, PAUSE_PREFIX) &&
        fl_parse_decimal(line->text + strlen(PAUSE_PREFIX), &pause.seconds)) {
        fl_pauses_add(&pause, output->pauses);
        output->host->point("pause", pause.seconds);
    } else {
        g_string_append_printf(output->other_lines, "%s\n", line->text);
    }
}

static bool follow(struct output *output, const struct fl_process *collector, GError **error)
{
    g_autoptr(fl_log_lines) lines = fl_log_lines_new(read_line, output);
    fl_auto_close int fd = fl_open_regular(collector->output_path, error);

    for (bool has_ended = false; fd >= 0 && !has_ended;) {
        has_ended = output->host->wait(collector, FL_GC_POLL_SECONDS);
        if (!fl_log_lines_catch_up(lines, "the collector's output", fd, error))
            return false;
    }
    return fd >= 0;
}

static enum fl_status run(const struct fl_host *host, const struct fl_trial *trial)
{
    g_auto(GStrv) argv = command_line(trial);
    g_autoptr(fl_pauses) pauses = fl_pauses_new();
    g_autoptr(GString) other_lines = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    fl_gc_note_host(host);
    host->simulated("collector", "It is a real collector, modelled on HotSpot's Parallel Scavenge, "
                                 "but no JVM runs here.");
    host->open_window();
    const struct fl_process *collector = host->start(&(struct fl_command){
        .name = "collector", .argv = (const char *const *)argv, .workdir = trial->trial_dir});
    if (!collector)
        return FL_FAILED;
    if (!follow(&(struct output){host, pauses, other_lines}, collector, &error))
        return host->fail(FL_FAILED, "%s", error->message);
    host->close_window();

    /* It explains its own failures, and no expectation may excuse a heap that is wrong. */
    if (collector->exit_code == EXIT_FAILURE || collector->exit_code == EXIT_UNSUPPORTED)
        return host->fail(collector->exit_code == EXIT_FAILURE ? FL_FAILED : FL_UNSUPPORTED, "%s",
                          g_strdelimit(g_strchomp(other_lines->str), "\n", ' '));
    if (collector->exit_code != 0)
        return FL_CUT_SHORT;
    if (!fl_metric_lines_record(host, other_lines, "the collector's output", &error))
        return host->fail(FL_FAILED, "%s", error->message);
    fl_gc_record_pauses(host, pauses);
    return FL_OK;
}

static const struct fl_plugin plugin = {
    .name = "gc-scavenger",
    .summary = "A parallel copying collector whose task queue, ending and NUMA placement switch",
    .flags = FL_PLUGIN_NO_JVM,
    .config_size = sizeof(struct config),
    .options = options,
    .metrics = metrics,
    .needs = needs,
    .run = run,
};
FL_PLUGIN(plugin)
