/* The runner's handle on one program, which runs under an init of its own. */
#pragma once

#include "containers/cgroup.h"
#include "containers/listener.h"
#include "containers/root.h"

struct fl_launch {
    char *const *argv;
    char *const *env;
    const char *workdir;
    const fl_user *user;
    const fl_cgroup *cgroup;
    int output_fd;
    const char *stdout_path; /* A new file that takes stdout instead, or NULL. */
    /*
     * A folder gives it PID and mount namespaces; NULL leaves it in the host's. In one that an
     * ended program had, it finds what that one wrote.
     */
    const char *scratch;
    const struct fl_node *node;  /* Needs `scratch`. */
    bool completes_proc_cgroups; /* So do these. */
    const struct fl_root *root;  /* NULL for the host's. */
    GArray *volumes;             /* NULL for none. */
    bool has_own_ipc;            /* Its shared memory goes with it. With a root, it always does. */
    const char *workdir_source;  /* NULL, or a folder of the host to show at `workdir`. */
    pid_t companion; /* 0, or the init of a program whose files and IPC to share. It takes root. */
    const GArray *syscall_rules; /* NULL, or the calls to stop for the listener. Needs `node`. */
    int spare_tmp_fd;            /* 0, or that of the spare /tmp whose folder `scratch` is. */
};

typedef struct fl_child {
    pid_t pid; /* As the host sees it. */
    pid_t namespace_pid;
    pid_t init_pid;
    int init_fd;
    int channel_fd; /* Readable when the program has ended; -1 after that was collected. */
    int setup_fd;   /* Open while the calls that the listener gets may still be our own. */
    struct fl_listener listener;
    double started;
    double ended;
    int exit_code;
} fl_child;

/* Returns once the program has been executed. `cancel_fd` turning readable ends the wait. */
fl_child *fl_child_start(const struct fl_launch *launch, int cancel_fd, GError **error);

enum {
    FL_CHILD_ITSELF,
    FL_CHILD_AND_ALL, /* Every process in its PID namespace, at one stroke. */
};

/* `namespace_pid` names a process in the program's own PID namespace, or is one of the above. */
void fl_child_signal(const fl_child *child, pid_t namespace_pid, int signal_number);

/* Fills in `ended` and `exit_code`, once channel_fd is readable. */
void fl_child_collect(fl_child *child);

/* Starts what fl_child_kill() does, without waiting. */
void fl_child_begin_kill(const fl_child *child);

/* Kills the program and, in a namespace, all that it started. False if they will not die. */
bool fl_child_kill(fl_child *child, GError **error);

void fl_child_free(fl_child *child);
