#include "core/runner/program.h"

#include "containers/ownership.h"
#include "containers/private_tmp.h"
#include "core/runner/record.h"
#include "core/runner/volumes.h"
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

static const fl_user *user_for(const struct fl_trial_state *trial,
                               const struct fl_program_order *order)
{
    return order->interior ? fl_interior_user(order->interior) : trial->arm->user;
}

static bool make_scratch(struct fl_program *program, struct fl_trial_state *trial,
                         const struct fl_program_order *order, GError **error)
{
    bool is_workload_on_host = order->role == FL_ROLE_WORKLOAD && !order->interior->image;
    const fl_spare_tmp *spare =
        is_workload_on_host ? fl_scratch_borrow_tmp(&trial->site.scratch, trial->setup.lab) : NULL;
    const char *existing = spare ? spare->scratch : order->scratch;
    g_autofree char *name = fl_lab_next_name(trial->setup.lab, "view");

    program->spare_tmp_fd = spare ? spare->fd : 0;
    program->scratch = existing ? g_strdup(existing)
                                : fl_lab_make_folder(trial->site.scratch.folder, name, NULL, error);
    /* What it writes to /tmp or its image lands here, and is not for other users to see. */
    return program->scratch && (spare || chmod(program->scratch, 0700) == 0 ||
                                fl_fail_errno(error, "cannot protect %s", program->scratch));
}

/* A JVM publishes its counters only under a user's name, and takes commands only in /tmp. */
static char *passwd_line_for(const struct fl_trial_state *trial, const fl_user *user)
{
    if (user->name)
        return NULL;
    fl_record_simulated(trial->setup.entry, "passwd",
                        "The image has no name for its user, so /etc/passwd is given one, which "
                        "lets the JVM be observed. In a pod, user.name may be \"?\".");
    return g_strdup_printf("\n%s:x:%u:%u::/:/sbin/nologin\n", user->uid ? "faultlab" : "root",
                           user->uid, user->gid);
}

/* Without root, each program has a user namespace of its own, which no other may enter. */
static pid_t find_companion(const struct fl_program_order *order)
{
    return order->companion && fl_program_is_running(order->companion) && geteuid() == 0
               ? order->companion->child->init_pid
               : 0;
}

static bool start_child(struct fl_program *program, struct fl_trial_state *trial,
                        const struct fl_program_order *order, int output_fd, GError **error)
{
    const fl_cgroup *cgroup =
        order->role == FL_ROLE_HELPER ? fl_trial_pen(trial, error) : order->cgroup;

    if (!cgroup)
        return false;
    bool is_workload = order->role == FL_ROLE_WORKLOAD;
    const fl_image *image = order->interior ? order->interior->image : NULL;
    bool is_observed = image && is_workload && trial->arm->jdk;
    g_autofree char *passwd_line =
        is_observed ? passwd_line_for(trial, user_for(trial, order)) : NULL;
    g_autoptr(GArray) volumes = fl_trial_volumes(trial, order, error);
    struct fl_root root = {image ? image->folder : NULL, passwd_line, is_observed};
    struct fl_launch description = {
        .argv = order->argv,
        .env = order->env,
        .workdir = order->workdir,
        .user = user_for(trial, order),
        .cgroup = cgroup,
        .output_fd = output_fd,
        .stdout_path = order->stdout_path,
        .scratch = program->scratch,
        .root = image ? &root : NULL,
        .volumes = volumes,
        .has_own_ipc = order->role == FL_ROLE_DEPENDENCY,
        .companion = find_companion(order),
        .workdir_source = order->workdir_source,
        .node = is_workload ? &trial->arm->node : NULL,
        .syscall_rules = is_workload ? fl_trial_syscall_rules(trial) : NULL,
        .completes_proc_cgroups = is_workload && trial->arm->completes_proc_cgroups,
        .spare_tmp_fd = program->spare_tmp_fd,
    };

    program->has_hosts_tmp = program->scratch && !image;
    if (volumes)
        program->child = fl_child_start(&description, trial->setup.lab->signal_fd, error);
    return program->child != NULL;
}

static bool launch(struct fl_program *program, struct fl_trial_state *trial,
                   const struct fl_program_order *order, GError **error)
{
    int output[2];

    if (order->role != FL_ROLE_HELPER && !make_scratch(program, trial, order, error))
        return false;
    if (pipe2(output, O_CLOEXEC) < 0)
        return fl_fail_errno(error, "cannot prepare to start \"%s\"", order->argv[0]);
    fl_auto_close int write_end = output[1];
    program->output_fd = output[0];
    fcntl(program->output_fd, F_SETFL, O_NONBLOCK);
    /* Only a pipe's owner can open it again as /dev/stdout. */
    fl_user_give(user_for(trial, order), write_end);
    return start_child(program, trial, order, write_end, error);
}

static void complete_log(struct fl_program *program, struct fl_trial_state *trial)
{
    GError *failure = NULL;

    if (!program->log)
        return;
    if (!fl_log_finish(g_steal_pointer(&program->log), &failure))
        fl_trial_fail(trial, failure);
    if (program->has_output)
        cJSON_AddItemToArray(fl_json_get(trial->record, "files"),
                             cJSON_CreateString(program->log_relative_path));
}

static void close_log(struct fl_program *program, struct fl_trial_state *trial)
{
    fl_close(&program->output_fd);
    complete_log(program, trial);
}

/* An empty log is not worth a file, but the plugin may read it until the trial ends. */
static void forget_log(struct fl_program *program)
{
    if (program->log_relative_path && !program->has_output)
        fl_store_remove_file(program->store, program->log_relative_path);
    g_clear_pointer(&program->log_path, g_free);
    g_clear_pointer(&program->log_relative_path, g_free);
    program->has_output = false;
}

void fl_program_leave(struct fl_program *program, struct fl_trial_state *trial)
{
    guint index = 0;

    fl_program_pump(program, trial);
    complete_log(program, trial);
    forget_log(program);
    g_ptr_array_find(trial->programs, program, &index);
    g_ptr_array_steal_index(trial->programs, index);
}

bool fl_program_join(struct fl_program *program, struct fl_trial_state *trial, const char *name,
                     GError **error)
{
    g_ptr_array_add(trial->programs, program);
    return open_log(program, trial, name, error);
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
    fl_child_signal(program->child, FL_CHILD_ITSELF, signal_number);
}

static bool store_output(struct fl_program *program, const char *data, size_t size, GError **error)
{
    g_autoptr(GString) output = g_string_new_len(data, (gssize)size);

    if (!program->log)
        return true;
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
            if (failure)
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
    g_autoptr(GPtrArray) paths = fl_private_tmp_list_writes(program->scratch);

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
    if (program->role == FL_ROLE_WORKLOAD && program->has_hosts_tmp && has_written_to_tmp(program))
        fl_record_note(trial->setup.entry,
                       "The workload wrote under /tmp. Such files go with the trial, and fsync "
                       "there does not wait for the disk.");
}

void fl_program_free(struct fl_program *program)
{
    forget_log(program);
    fl_close(&program->output_fd);
    fl_child_free(program->child);
    g_free(program->scratch);
    g_free(program);
}
