/* Turns any program into a workload. Its life is the measured window. */
#include "lib/io.h"
#include "plugins/kit/metric_lines.h"

#include <faultlab/plugin.h>
#include <fcntl.h>
#include <sys/stat.h>

#define METRICS_VARIABLE "FAULTLAB_METRICS"

struct config {
    const char *const *argv;
};

static const struct fl_option options[] = {
    {.name = "argv",
     .type = FL_OPTION_STRINGS,
     .flags = FL_OPTION_REQUIRED,
     .offset = offsetof(struct config, argv),
     .help = "The program and its arguments. No shell reads them."},
    {0},
};

static const struct fl_metric metrics[] = {
    {"requests", "count", NULL, "If the program reports it: the requests that it made."},
    {"errors", "count", "lower", "Likewise, those that failed. Over 1% makes the trial an error."},
    {"error_rate", "fraction", "lower", "Likewise, errors as a share of requests."},
    {0},
};

/* The folder is the workload's alone, so the file can be open to whichever user it runs as. */
static bool create_metrics_file(const char *path, GError **error)
{
    fl_auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    return (fd >= 0 && fchmod(fd, 0666) == 0) || fl_fail_errno(error, "cannot create %s", path);
}

static bool read_metrics_file(const struct fl_host *host, const char *path, bool was_killed,
                              GError **error)
{
    fl_auto_close int fd = fl_open_regular(path, error);
    g_autoptr(GString) text = fd < 0 ? NULL : fl_read_all(fd, METRICS_VARIABLE, FL_MIB, error);

    if (!text)
        return false;
    /* A kill can tear the last line, and "p99 12" must not stand for "p99 1200". */
    if (was_killed) {
        const char *last_newline = memrchr(text->str, '\n', text->len);
        g_string_truncate(text, last_newline ? (size_t)(last_newline - text->str) : 0);
    }
    return fl_metric_lines_parse(text, METRICS_VARIABLE, host->text, error);
}

static enum fl_status run(const struct fl_host *host, const struct fl_trial *trial)
{
    const struct config *config = trial->config;
    g_autofree char *path = g_build_filename(trial->trial_dir, "metrics", NULL);
    g_autofree char *variable = g_strconcat(METRICS_VARIABLE "=", path, NULL);
    g_autoptr(GError) error = NULL;

    if (!create_metrics_file(path, &error))
        return host->fail(FL_FAILED, "%s", error->message);
    host->open_window();
    const struct fl_process *program = host->start(&(struct fl_command){
        .name = "output",
        .argv = config->argv,
        .env = (const char *[]){variable, NULL},
    });
    if (!program)
        return FL_FAILED;
    host->wait(program, -1);
    host->close_window();
    if (!read_metrics_file(host, path, program->exit_code > 128, &error))
        return host->fail(FL_FAILED, "%s", error->message);
    return FL_OK;
}

static const struct fl_plugin plugin = {
    .name = "command",
    .summary = "Runs any program, which may append \"name value\" lines to $" METRICS_VARIABLE,
    .flags = FL_PLUGIN_OPEN_METRICS,
    .config_size = sizeof(struct config),
    .options = options,
    .metrics = metrics,
    .run = run,
};
FL_PLUGIN(plugin)
