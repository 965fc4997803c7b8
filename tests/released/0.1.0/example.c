/* Makes the host calls for the tests: it pauses and resumes a sleeping workload. */
#include <faultlab/plugin.h>
#include <signal.h>
#include <stdio.h>

struct config {
    int64_t size;
    const char *mood;
};

static const struct fl_option options[] = {
    {.name = "size",
     .type = FL_OPTION_BYTES,
     .offset = offsetof(struct config, size),
     .fallback = "1Ki",
     .min = 1,
     .max = 1 << 20,
     .help = "The size of the file to prepare."},
    {.name = "mood",
     .type = FL_OPTION_CHOICE,
     .offset = offsetof(struct config, mood),
     .fallback = "calm",
     .choices = (const char *const[]){"calm", "cross", NULL},
     .help = "A word to report."},
    {0},
};

static const struct fl_metric metrics[] = {
    {"size", "bytes", NULL, "The size asked for."},
    {"mood", "text", NULL, "The word asked for."},
    {"namespace_pid", "count", NULL, "The workload's PID, as it sees it."},
    {0},
};

static const struct fl_need needs[] = {
    {FL_NEED_PROGRAM, "truncate", "sudo apt-get install coreutils"},
    {0},
};

/* Once for each arm, and not measured. What it leaves in arm_dir is there for every trial. */
static enum fl_status prepare(const struct fl_host *host, const struct fl_trial *trial)
{
    const struct config *config = trial->config;
    char size[32];

    snprintf(size, sizeof size, "--size=%lld", (long long)config->size);
    const struct fl_process *helper = host->start(&(struct fl_command){
        .name = "truncate",
        .argv = (const char *[]){"truncate", size, "data", NULL},
        .workdir = trial->arm_dir,
        .flags = FL_COMMAND_OUTSIDE,
    });
    if (!helper)
        return FL_FAILED;
    host->wait(helper, -1);
    return helper->exit_code ? host->fail(FL_FAILED, "cannot make the file") : FL_OK;
}

/* Once for each trial, with a fresh container for what it starts. */
static enum fl_status run(const struct fl_host *host, const struct fl_trial *trial)
{
    const struct config *config = trial->config;
    const struct fl_process *workload = host->start(
        &(struct fl_command){.name = "sleep", .argv = (const char *[]){"sleep", "600", NULL}});
    char path[4096];

    if (!workload)
        return FL_FAILED;
    host->open_window();
    host->simulated("pause", "SIGSTOP stands in for a stall.");
    host->signal(workload, SIGSTOP);
    host->point("size", (double)config->size);
    host->signal(workload, SIGCONT);
    host->close_window();
    if (host->wait(workload, 0))
        return FL_CUT_SHORT;

    host->number("size", (double)config->size);
    host->number("namespace_pid", workload->namespace_pid);
    host->text("mood", config->mood);
    host->finding("example", "the workload was paused", "{\"signals\": 2}");
    host->note("This is an example.");
    host->stop(workload, SIGTERM, 60);
    snprintf(path, sizeof path, "%s/data", trial->arm_dir);
    return host->attach("data.bin", path) ? FL_OK : FL_FAILED;
}

static const struct fl_plugin plugin = {
    .name = "example",
    .summary = "Pauses and resumes a sleeping workload",
    .config_size = sizeof(struct config),
    .options = options,
    .metrics = metrics,
    .needs = needs,
    .prepare = prepare,
    .run = run,
};
FL_PLUGIN(plugin)
