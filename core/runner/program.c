#include "core/runner/program.h"

#include "containers/mounts.h"
#include "core/runner/record.h"
#include "lib/io.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* Enough to empty the largest pipe, and no more, so that a flood cannot hold up the loop. */
enum {
    READ_BYTES = 65536,
    READS_PER_PUMP = 16,
};

static bool open_log(struct fl_program *program, struct fl_trial_state *trial, const char *name,
                     GError **error)
{
    g_autofree char *file_name = g_strconcat(name, ".log", NULL);
    int fd = fl_trial_create_file(trial, file_name, &program->log_relative_path, error);

    if (fd < 0)
        return false;
    program->log = fl_log_new(fd, trial->secrets, &trial->log_budget);
    program->log_path =
        g_build_filename(trial->setup.store->folder, program->log_relative_path, NULL);
    return true;
}

static bool launch(struct fl_program *program, struct fl_trial_state *trial,
                   const struct fl_program_order *order, GError **error)
{
    g_autofree char *number = g_strdup_printf("%u", trial->programs->len);
    bool is_contained = order->role != FL_ROLE_HELPER;
    const char *scratch = program->scratch =
        is_contained ? fl_lab_make_folder(trial->site.scratch, number, NULL, error) : NULL;
    int output[2];

    if (is_contained && !scratch)
        return false;
    /* What the workload writes to /tmp lands here, and is not for other users to see. */
    if ((scratch && chmod(scratch, 0700) < 0) || pipe2(output, O_CLOEXEC) < 0)
        return fl_fail_errno(error, "cannot prepare to start \"%s\"", order->argv[0]);
    fl_auto_close int write_end = output[1];
    program->output_fd = output[0];
    fcntl(program->output_fd, F_SETFL, O_NONBLOCK);
    /* Only a pipe's owner can open it again as /dev/stdout. */
    fl_user_give(trial->arm->user, write_end);

    struct fl_launch description = {
        .argv = order->argv,
        .env = order->env,
        .workdir = order->workdir,
        .user = trial->arm->user,
        .cgroup = order->cgroup,
        .output_fd = write_end,
        .stdout_path = order->stdout_path,
        .scratch = scratch,
        .mounts = order->mounts,
        .workdir_source = order->workdir_source,
        .node = order->role == FL_ROLE_WORKLOAD ? &trial->arm->node : NULL,
        .syscall_rules = order->role == FL_ROLE_WORKLOAD ? fl_trial_syscall_rules(trial) : NULL,
        .completes_proc_cgroups =
            order->role == FL_ROLE_WORKLOAD && trial->arm->completes_proc_cgroups,
    };
    program->child = fl_child_start(&description, trial->setup.lab->signal_fd, error);
    return program->child != NULL;
}

static void close_log(struct fl_program *program, struct fl_trial_state *trial)
{
    GError *failure = NULL;

    fl_close(&program->output_fd);
    if (!program->log)
        return;
    if (!fl_log_finish(g_steal_pointer(&program->log), &failure))
        fl_trial_fail(trial, failure);
    if (program->has_output)
        cJSON_AddItemToArray(fl_json_get(trial->record, "files"),
                             cJSON_CreateString(program->log_relative_path));
}

struct fl_program *fl_program_start(struct fl_trial_state *trial,
                                    const struct fl_program_order *order, GError **error)
{
    struct fl_program *program = g_new0(struct fl_program, 1);

    program->role = order->role;
    program->sift = order->sift;
    program->sift_data = order->sift_data;
    program->stop_asked = INFINITY;
    program->output_fd = -1;
    program->store = trial->setup.store;
    if (open_log(program, trial, order->name, error) && launch(program, trial, order, error)) {
        g_ptr_array_add(trial->programs, program);
        return program;
    }
    close_log(program, trial);
    fl_program_free(program);
    return NULL;
}

bool fl_program_is_running(const struct fl_program *program)
{
    return program->child->channel_fd >= 0;
}

bool fl_program_exited_by_itself(const struct fl_program *program)
{
    return !fl_program_is_running(program) && program->child->ended < program->stop_asked;
}

void fl_program_record_stop(struct fl_program *program, int signal_number)
{
    if (isfinite(program->stop_asked))
        return;
    program->stop_asked = fl_now();
    program->stop_signal = signal_number;
}

void fl_program_stop(struct fl_program *program, int signal_number)
{
    fl_program_record_stop(program, signal_number);
    fl_child_signal(program->child, 0, signal_number);
}

static bool store_output(struct fl_program *program, const char *data, size_t size, GError **error)
{
    g_autoptr(GString) output = g_string_new_len(data, (gssize)size);

    if (program->sift)
        program->sift(program->sift_data, output);
    program->has_output |= output->len > 0;
    return fl_log_write(program->log, output->str, output->len, error);
}

void fl_program_pump(struct fl_program *program, struct fl_trial_state *trial)
{
    char buffer[READ_BYTES];

    for (int i = 0; i < READS_PER_PUMP && program->output_fd >= 0; i++) {
        GError *failure = NULL;
        ssize_t count = read(program->output_fd, buffer, sizeof buffer);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        if (count <= 0 || !store_output(program, buffer, (size_t)count, &failure)) {
            fl_trial_fail(trial, failure);
            close_log(program, trial);
        }
    }
}

void fl_program_collect(struct fl_program *program, struct fl_trial_state *trial)
{
    fl_child_collect(program->child);
    fl_program_pump(program, trial);
    /* A trial may run thousands of helpers, and each init holds a PID until it is reaped. */
    if (program->role == FL_ROLE_HELPER)
        fl_child_kill(program->child, NULL);
}

/* Every JVM keeps its counters there, which is nothing to remark on. */
static bool has_written_to_tmp(const struct fl_program *program)
{
    g_autoptr(GPtrArray) paths = fl_mounts_list_tmp_writes(program->scratch);

    for (guint i = 0; i < paths->len; i++)
        if (!g_str_has_prefix(strrchr(paths->pdata[i], '/'), "/hsperfdata_"))
            return true;
    return false;
}

void fl_program_finish(struct fl_program *program, struct fl_trial_state *trial)
{
    GError *failure = NULL;

    fl_program_record_stop(program, SIGKILL);
    if (!fl_child_kill(program->child, &failure))
        fl_trial_fail(trial, failure);
    fl_program_pump(program, trial);
    close_log(program, trial);
    if (program->role == FL_ROLE_WORKLOAD && has_written_to_tmp(program))
        fl_record_note(trial->setup.entry,
                       "The workload wrote under /tmp. Such files go with the trial, and fsync "
                       "there does not wait for the disk.");
}

void fl_program_free(struct fl_program *program)
{
    /* An empty log is not worth a file, but the plugin may read it until the trial ends. */
    if (program->log_relative_path && !program->has_output)
        fl_store_remove_file(program->store, program->log_relative_path);
    g_free(program->scratch);
    fl_child_free(program->child);
    g_free(program->log_path);
    g_free(program->log_relative_path);
    g_free(program);
}
