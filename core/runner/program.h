/* A program that runs in a trial, with its output. */
#pragma once

#include "containers/child.h"
#include "core/runner/trial.h"

enum fl_role {
    FL_ROLE_WORKLOAD,
    FL_ROLE_HELPER, /* Outside the limits and in the host's namespaces. */
    FL_ROLE_NEIGHBOR,
    FL_ROLE_DEPENDENCY, /* Or a command that runs in one. */
};

/* Takes out of new output what does not belong in the log. */
typedef void (*fl_sifter)(void *data, GString *output);

struct fl_program_order {
    enum fl_role role;
    const char *name; /* Of its log. */
    GStrv argv;
    GStrv env;
    const char *workdir;
    const fl_cgroup *cgroup; /* A helper needs none: it goes into the trial's pen. */
    const char *stdout_path; /* From here on, all are optional. */
    const struct fl_interior *interior;
    const char *scratch;                /* If what it writes is to outlast it. */
    const struct fl_program *companion; /* Whose files to share, while that one runs. */
    GStrv mounts;
    const char *workdir_source;
    fl_sifter sift;
    void *sift_data;
};

struct fl_program {
    fl_child *child;
    enum fl_role role;
    fl_sifter sift;
    void *sift_data;
    double stop_asked; /* When faultlab first asked it to go; infinity until then. */
    int stop_signal;   /* The signal that it asked with then. */
    int output_fd;     /* -1 once the output has ended. */
    bool has_output;
    char *scratch;    /* NULL for a helper. */
    int spare_tmp_fd; /* The site's, or 0. */
    bool has_hosts_tmp;
    const fl_store *store;
    fl_log *log;
    char *log_path;
    char *log_relative_path;
};

/* The trial owns the program. */
struct fl_program *fl_program_start(struct fl_trial_state *trial,
                                    const struct fl_program_order *order, GError **error);

bool fl_program_is_running(const struct fl_program *program);
bool fl_program_exited_by_itself(const struct fl_program *program);

/* From now on, its end is no failure of its own. Only the first call counts. */
void fl_program_record_stop(struct fl_program *program, int signal_number);

/* Records that, and sends the signal. */
void fl_program_stop(struct fl_program *program, int signal_number);

/* Completes its log, and hands it to the caller, still running. */
void fl_program_leave(struct fl_program *program, struct fl_trial_state *trial);

/* Hands it to a later trial, also if its log there cannot be made. */
bool fl_program_join(struct fl_program *program, struct fl_trial_state *trial, const char *name,
                     GError **error);

/* Stores the output that is there now. Between trials, it drops that. */
void fl_program_pump(struct fl_program *program, struct fl_trial_state *trial);

/* Takes note of its end. */
void fl_program_collect(struct fl_program *program, struct fl_trial_state *trial);

/* Kills it if need be, and completes its log. */
void fl_program_finish(struct fl_program *program, struct fl_trial_state *trial);

void fl_program_free(struct fl_program *program);
