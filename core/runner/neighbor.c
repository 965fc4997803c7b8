#include "core/runner/neighbor.h"

#include "containers/counters.h"
#include "core/runner/environment.h"
#include "core/runner/guards.h"
#include "core/runner/record.h"
#include "core/runner/vitals.h"
#include "lib/io.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>

/* How long it may take to get to work, stay silent while at work, and take to end. */
static const double START_PATIENCE_SECONDS = 30;
static const double SILENCE_SECONDS = 2;
static const double STOP_PATIENCE_SECONDS = 10;

/* In a short window a shorter silence counts, down to this. */
static const double SHORT_SILENCE_SECONDS = 0.5;

/* A tool at work shows progress within this: a slice of the I/O throttle, a report and a look. */
static const double PROOF_SECONDS = 0.3;

static const double PUMP_SECONDS = 0.02;

static bool is_lab_aborted(void *trial)
{
    fl_guards_tend(trial);
    return fl_lab_is_aborted(((struct fl_trial_state *)trial)->setup.lab);
}

static bool make_file(const struct fl_neighbor *neighbor, const char *folder,
                      struct fl_trial_state *trial, GError **error)
{
    return fl_tool_make_file(folder, neighbor->plan->file_bytes, trial->arm->user, is_lab_aborted,
                             trial, error) ||
           fl_fail_prefix(error, "%s; ",
                          neighbor->plan->dir ? "lower its size" : "raise container.disk.size");
}

bool fl_neighbor_settle_in_dir(struct fl_neighbor *neighbor, struct fl_trial_state *trial,
                               GError **error)
{
    const struct fl_planned_neighbor *plan = neighbor->plan;
    const fl_lab *lab = trial->setup.lab;
    /* A deploy may point a link elsewhere before the folder is removed. */
    g_autofree char *dir = realpath(plan->dir, NULL);

    if (!dir)
        return fl_fail_errno(error, "cannot find its dir %s", plan->dir);
    if ((double)plan->file_bytes > fl_vitals_free_disk(dir).value / 2)
        return fl_fail(error, "its file would take over half of what is free in %s; lower its size",
                       plan->dir);
    g_autofree char *name = g_strjoin("-", lab->name, plan->name, NULL);
    g_autofree char *path = g_build_filename(dir, name, NULL);
    if (fl_journal_record(lab->journal, FL_CHANGE_PATH, path, NULL, error))
        neighbor->host_folder = fl_lab_make_folder(dir, name, trial->arm->user, error);
    if (!neighbor->host_folder)
        return false;
    neighbor->host_folder_fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    return make_file(neighbor, path, trial, error);
}

bool fl_neighbor_journal_move(const struct fl_neighbor *neighbor, fl_journal *journal,
                              GError **error)
{
    if (neighbor->host_folder_fd < 0 || fl_is_deleted(neighbor->host_folder_fd))
        return true;
    g_autofree char *link = fl_path_of_fd(neighbor->host_folder_fd);
    g_autofree char *path = g_file_read_link(link, error);
    return path && (g_str_equal(path, neighbor->host_folder) ||
                    fl_journal_record(journal, FL_CHANGE_PATH, path, NULL, error));
}

bool fl_neighbor_add(struct fl_trial_state *trial, const struct fl_planned_neighbor *plan,
                     GError **error)
{
    const struct fl_site *site = &trial->site;
    g_autofree char *name = g_strconcat("neighbor-", plan->name, NULL);
    struct fl_neighbor *neighbor = g_new(struct fl_neighbor, 1);
    struct fl_tool_job *job = &neighbor->job;
    cJSON *limits = fl_record_neighbor_limits(fl_trial_arm_record(trial), plan->name);

    *neighbor = (struct fl_neighbor){
        .plan = plan,
        .job.options = plan->options,
        .job.limit_seconds = trial->arm->arm->timeout_seconds + STOP_PATIENCE_SECONDS,
        .job.unread = g_string_new(NULL),
        .host_folder_fd = -1,
        .sampled_work = NAN,
        .working_since = NAN,
        .counted_since = NAN,
        .stopped = NAN,
    };
    g_ptr_array_add(trial->neighbors, neighbor);
    job->cgroup = fl_site_add_container(site, trial->setup.lab, "neighbor", &plan->limits, error);
    if (!job->cgroup || !fl_limits_apply(plan->settings, job->cgroup, limits, error))
        return false;
    bool uses_scratch_disk = plan->file_bytes && !plan->dir;
    job->folder = fl_lab_make_folder(uses_scratch_disk ? site->disk : site->scratch.folder, name,
                                     trial->arm->user, error);
    return job->folder && (!uses_scratch_disk || make_file(neighbor, job->folder, trial, error));
}

static void sift(void *neighbor, GString *output)
{
    struct fl_neighbor *self = neighbor;

    self->plan->tool->sift(&self->job, output);
}

bool fl_neighbor_start(struct fl_neighbor *neighbor, struct fl_trial_state *trial, GError **error)
{
    const struct fl_planned_neighbor *plan = neighbor->plan;
    g_autofree char *name = g_strconcat("neighbor-", plan->name, NULL);
    g_auto(GStrv) argv = fl_tool_command(plan->tool, plan->program, &neighbor->job);
    g_auto(GStrv) env = fl_environment_basic(trial->arm->user);

    neighbor->last_progress = fl_now();
    neighbor->program = fl_program_start(trial,
                                         &(struct fl_program_order){
                                             .role = FL_ROLE_NEIGHBOR,
                                             .name = name,
                                             .argv = argv,
                                             .env = env,
                                             .workdir = neighbor->job.folder,
                                             .cgroup = neighbor->job.cgroup,
                                             .workdir_source = neighbor->host_folder,
                                             .sift = plan->tool->sift ? sift : NULL,
                                             .sift_data = neighbor,
                                         },
                                         error);
    return neighbor->program || fl_fail_prefix(error, "did not start: ");
}

static bool check_survival(const struct fl_neighbor *neighbor, GError **error)
{
    if (fl_counters_now(neighbor->job.cgroup, "oom_kills") > 0)
        return fl_fail(error, "was OOM-killed; raise its container.memory_limit");
    if (fl_counters_now(neighbor->job.cgroup, "pids_refused") > 0)
        return fl_fail(error, "could not start a worker; raise its container.pids_limit");
    return !fl_program_exited_by_itself(neighbor->program) ||
           fl_fail(error, "exited early with status %d; check its options and limits",
                   neighbor->program->child->exit_code);
}

static bool refuse_silence(const struct fl_neighbor *neighbor, double seconds, GError **error)
{
    return fl_fail(error, "did no work for %.1f s; %s", seconds,
                   neighbor->plan->file_bytes ? "lower its bs, raise its rate or the disk's caps, "
                                                "or keep the workload from filling the disk's queue"
                                              : "raise its container.cpu_request or cpu_limit");
}

bool fl_neighbor_watch(struct fl_neighbor *neighbor, GError **error)
{
    double now = fl_now();
    double work = 0;

    if (!check_survival(neighbor, error) ||
        !neighbor->plan->tool->progress(&neighbor->job, &work, error))
        return false;
    if (work > neighbor->work) {
        neighbor->work = work;
        neighbor->last_progress = now;
        neighbor->working_since = fmin(neighbor->working_since, now);
    }
    double silence = now - neighbor->last_progress;
    double patience = neighbor->work > 0 ? SILENCE_SECONDS : START_PATIENCE_SECONDS;
    return silence <= patience + neighbor->plan->queue_seconds ||
           refuse_silence(neighbor, silence, error);
}

void fl_neighbor_begin_counting(struct fl_neighbor *neighbor)
{
    if (!isnan(neighbor->counted_since))
        return;
    neighbor->counted_since = fl_now();
    neighbor->job.first_status = cJSON_Duplicate(neighbor->job.status, true);
}

static bool has_counted_work(const struct fl_neighbor *neighbor)
{
    return neighbor->last_progress > neighbor->counted_since;
}

bool fl_neighbor_is_unproven(const struct fl_neighbor *neighbor)
{
    return !neighbor->job.is_stopped && !has_counted_work(neighbor) &&
           fl_now() < neighbor->counted_since + PROOF_SECONDS + neighbor->plan->queue_seconds;
}

void fl_neighbor_stop(struct fl_neighbor *neighbor)
{
    if (neighbor->job.is_stopped)
        return;
    neighbor->job.is_stopped = true;
    neighbor->stopped = fl_now();
    if (neighbor->program)
        fl_program_stop(neighbor->program, SIGTERM);
}

static bool await_end(struct fl_program *program, struct fl_trial_state *trial, GError **error)
{
    double deadline = fl_now() + STOP_PATIENCE_SECONDS;

    while (fl_program_is_running(program) && fl_now() < deadline) {
        if (fl_wait_readable(program->child->channel_fd, fl_now() + PUMP_SECONDS))
            fl_program_collect(program, trial);
        fl_program_pump(program, trial);
    }
    return !fl_program_is_running(program) ||
           fl_fail(error, "had not ended %g s after its stop; give it more CPU",
                   STOP_PATIENCE_SECONDS);
}

void fl_neighbor_record_times(const struct fl_neighbor *neighbor,
                              const struct fl_trial_state *trial)
{
    if (isnan(neighbor->working_since))
        return;
    cJSON *times =
        cJSON_AddObjectToObject(fl_json_get(trial->record, "neighbors"), neighbor->plan->name);

    fl_json_put_number(times, "started", neighbor->program->child->started - trial->started);
    fl_json_put_number(times, "working", neighbor->working_since - trial->started);
    fl_json_put_number(times, "stopped", neighbor->stopped - trial->started);
}

bool fl_neighbor_report(struct fl_neighbor *neighbor, struct fl_trial_state *trial, GError **error)
{
    double silence = neighbor->stopped - neighbor->last_progress;
    double interval = neighbor->stopped - neighbor->counted_since;
    g_autoptr(cJSON) figures = cJSON_CreateObject();

    if (!fl_json_get(trial->record, "window"))
        return fl_fail(error, "was skipped, as the plugin opened no window; have it call "
                              "open_window()");
    if (isnan(interval))
        return fl_fail(error, "was skipped, as the window closed before it got to work; start it "
                              "sooner, or lengthen the window");
    fl_neighbor_record_times(neighbor, trial);
    if (!await_end(neighbor->program, trial, error) || !check_survival(neighbor, error))
        return false;
    if (!has_counted_work(neighbor) ||
        silence > fmax(SHORT_SILENCE_SECONDS, interval / 2) + neighbor->plan->queue_seconds)
        return refuse_silence(neighbor, silence, error);
    if (!neighbor->plan->tool->report(&neighbor->job, figures, error))
        return false;
    if (isfinite(neighbor->plan->duration_seconds) &&
        interval < neighbor->plan->duration_seconds / 2) {
        g_autofree char *note = g_strdup_printf(
            "The window closed before the neighbor \"%s\" was halfway through its duration.",
            neighbor->plan->name);
        fl_record_note(trial->setup.entry, note);
    }
    FL_JSON_EACH (figure, figures) {
        g_autofree char *name = g_strconcat(neighbor->plan->name, ".", figure->string, NULL);
        fl_json_put_copy(trial->metrics, name, figure);
    }
    return true;
}

void fl_neighbor_free(struct fl_neighbor *neighbor)
{
    fl_cgroup_free(neighbor->job.cgroup);
    g_free(neighbor->job.folder);
    g_free(neighbor->host_folder);
    fl_close(&neighbor->host_folder_fd);
    g_string_free(neighbor->job.unread, true);
    cJSON_Delete(neighbor->job.status);
    cJSON_Delete(neighbor->job.first_status);
    g_free(neighbor);
}
