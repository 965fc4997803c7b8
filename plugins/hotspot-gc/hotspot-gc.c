/*
 * Symptom: a JVM's GC pauses are many times longer than its live data explains.
 * Cause: it has far more GC threads than CPUs, and those out of work keep the others from theirs.
 * Evidence: the JVM's own GC log and flags.
 */
#include "lib/io.h"
#include "lib/jvm/collectors.h"
#include "lib/text.h"
#include "plugins/kit/gc.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/metric_lines.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#define WORKLOAD_JAR "hotspot-gc.jar"

/* Both are in the JVM's working folder, since -Xlog cannot take every path. */
#define GC_LOG "gc.log"
#define REPORT "metrics"

#define UNLOCK "-XX:+UnlockExperimentalVMOptions"

static const double STOP_GRACE_SECONDS = 10;

struct config {
    const char *collector;
    int64_t gc_threads;
    struct fl_mutators mutators;
};

static const char *const collector_names[] = {"Serial", "Parallel",   "CMS", "G1",
                                              "Z",      "Shenandoah", NULL};

static const struct fl_option options[] = {
    {.name = "collector",
     .type = FL_OPTION_CHOICE,
     .offset = offsetof(struct config, collector),
     .choices = collector_names,
     .help = "Without it, jvm_args or the JVM decide."},
    {.name = "gc_threads",
     .type = FL_OPTION_COUNT,
     .offset = offsetof(struct config, gc_threads),
     .min = 1,
     .max = 1024,
     .help = "-XX:ParallelGCThreads. Without it, jvm_args or the JVM decide."},
    FL_MUTATOR_OPTIONS(offsetof(struct config, mutators)),
    {0},
};

static const struct fl_metric metrics[] = {
    FL_GC_METRICS,
    {"pause_user_time", "seconds", "lower", "CPU time in the pauses, where the log has it."},
    {"pause_system_time", "seconds", "lower",
     "CPU time in the kernel in the pauses, where the log has it."},
    {"collections", "count", NULL, "Collections, as the JVM's management beans count them."},
    {"cpus_seen", "count", NULL, "Runtime.availableProcessors(), from the JVM itself."},
    FL_JVM_METRICS,
    {0},
};

static const struct fl_need needs[] = {
    {FL_NEED_JDK, NULL, NULL},
    {FL_NEED_FILE, WORKLOAD_JAR, "make"},
    {0},
};

struct session {
    const struct fl_host *host;
    const struct fl_trial *trial;
    const struct fl_process *jvm;
    fl_pauses *pauses;
};

static char *collector_option(const struct config *config)
{
    for (const struct fl_collector *collector = fl_collectors; collector->name; collector++)
        if (fl_streq(config->collector, collector->name))
            return g_strconcat("-XX:+", collector->flag, NULL);
    return NULL;
}

/* The options that must take effect. NULL if the JDK lacks the collector. */
static GStrv choose_options(const struct fl_host *host, const struct config *config)
{
    g_autofree char *flag = collector_option(config);
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();

    if (flag && !host->jdk_supports(flag))
        return NULL;
    if (flag)
        g_strv_builder_add_many(chosen, UNLOCK, flag, NULL);
    if (config->gc_threads)
        fl_gc_add_number(chosen, "-XX:ParallelGCThreads", config->gc_threads);
    return g_strv_builder_end(chosen);
}

static GStrv command_line(const struct fl_trial *trial, GStrv jvm_options)
{
    g_autofree char *jar = g_build_filename(trial->plugin_dir, WORKLOAD_JAR, NULL);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

    /* Once GC threads have filled the pids_limit, starting that thread would end the JVM. */
    g_strv_builder_add_many(argv, trial->java, "-XX:+StartAttachListener", NULL);
    g_strv_builder_addv(argv, (const char **)jvm_options);
    if (g_str_has_prefix(trial->java_version, "8."))
        g_strv_builder_add_many(argv, "-Xloggc:" GC_LOG, "-XX:+PrintGCDetails", NULL);
    else
        g_strv_builder_add(argv, "-Xlog:gc*:file=" GC_LOG "::filecount=0");
    g_strv_builder_add_many(argv, "-cp", jar, "Allocator", "report=" REPORT, NULL);
    fl_gc_add_mutators(argv, &((const struct config *)trial->config)->mutators);
    return g_strv_builder_end(argv);
}

static void add_pause(const struct fl_gc_pause *pause, void *data)
{
    const struct session *session = data;

    fl_pauses_add(pause, session->pauses);
    session->host->point("pause", pause->seconds);
}

/* Until the workload has written its report, or has ended without. */
static bool follow_log(const struct session *session, fl_gc_log *log, const char *log_path,
                       const char *report_path, GError **error)
{
    g_autoptr(fl_log_lines) lines = fl_log_lines_new(fl_gc_log_read_line, log);
    fl_auto_close int fd = -1;

    for (bool is_over = false; !is_over;) {
        is_over =
            session->host->wait(session->jvm, FL_GC_POLL_SECONDS) || access(report_path, F_OK) == 0;
        if (fd < 0)
            fd = fl_open_regular(log_path, NULL);
        if (fd >= 0 && !fl_log_lines_catch_up(lines, GC_LOG, fd, error))
            return false;
    }
    return true;
}

static bool record(const struct session *session, const char *report_path,
                   const struct fl_gc_log_facts *facts, GError **error)
{
    fl_auto_close int fd = fl_open_regular(report_path, error);
    g_autoptr(GString) report = fd < 0 ? NULL : fl_read_all(fd, REPORT, FL_MIB, error);

    if (!report || !fl_metric_lines_record(session->host, report, REPORT, error))
        return false;
    if (facts->torn_records)
        return fl_fail(error,
                       "cannot read the pause at line %zu of " GC_LOG
                       "; take the GC logging flags out of jvm_args",
                       facts->first_torn_line);
    if (fl_pauses_count(session->pauses) == 0 && fl_number_after(report->str, "collections") > 0)
        return fl_fail(error, "the JVM collected, but " GC_LOG " has no pause; take the GC logging "
                              "flags out of jvm_args");
    fl_gc_record_pauses(session->host, session->pauses);
    return true;
}

static bool measure(struct session *session, GError **error)
{
    g_autofree char *log_path = g_build_filename(session->trial->trial_dir, GC_LOG, NULL);
    g_autofree char *report_path = g_build_filename(session->trial->trial_dir, REPORT, NULL);
    fl_gc_log *log = fl_gc_log_new(add_pause, session);
    bool is_followed = follow_log(session, log, log_path, report_path, error);
    struct fl_gc_log_facts facts = fl_gc_log_finish(log);

    session->host->close_window();
    if (access(log_path, F_OK) == 0)
        session->host->attach(GC_LOG, log_path);
    return is_followed && record(session, report_path, &facts, error);
}

static enum fl_status run(const struct fl_host *host, const struct fl_trial *trial)
{
    const struct config *config = trial->config;
    g_auto(GStrv) jvm_options = choose_options(host, config);
    g_autoptr(fl_pauses) pauses = fl_pauses_new();
    g_autoptr(GError) error = NULL;
    struct session session = {.host = host, .trial = trial, .pauses = pauses};

    if (!jvm_options)
        return host->fail(FL_UNSUPPORTED,
                          "JDK %s has no %s collector; choose another, or another JDK with --jdk",
                          trial->java_version, config->collector);
    g_auto(GStrv) argv = command_line(trial, jvm_options);
    fl_gc_note_host(host);
    host->open_window();
    session.jvm = host->start(&(struct fl_command){
        .name = "jvm", .argv = (const char *const *)argv, .workdir = trial->trial_dir});
    if (!session.jvm)
        return FL_FAILED;
    bool is_measured =
        measure(&session, &error) &&
        fl_jvm_observe(host, trial, session.jvm, NULL, (const char *const *)jvm_options, &error);
    if (host->wait(session.jvm, 0))
        return FL_CUT_SHORT;
    if (!is_measured)
        return host->fail(FL_FAILED, "%s", error->message);
    host->stop(session.jvm, SIGTERM, STOP_GRACE_SECONDS);
    return FL_OK;
}

static const struct fl_plugin plugin = {
    .name = "hotspot-gc",
    .summary = "An allocating Java workload under any of HotSpot's collectors",
    .config_size = sizeof(struct config),
    .options = options,
    .metrics = metrics,
    .needs = needs,
    .run = run,
};
FL_PLUGIN(plugin)
