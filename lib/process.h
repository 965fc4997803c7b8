/* What every forked child needs, and short children whose answer is read back. */
#pragma once

#include "lib/error.h"

#include <sys/types.h>

#define FL_DEFAULT_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

/* Where fl_process_detach() puts the descriptors that a child keeps. */
enum {
    FL_KEPT_FD = 3,
    FL_SECOND_FD,
};

/*
 * Gives a new child its own session and default signals, points stdout and stderr at output_fd
 * (-1 for nowhere), and closes everything else but kept_fd.
 */
void fl_process_detach(const char *name, int output_fd, int kept_fd);

/* Likewise, and keeps `second_fd` as FL_SECOND_FD, unless it is 0. */
void fl_process_detach_with(const char *name, int output_fd, int kept_fd, int second_fd);

/* Ends this process when its parent does. Changing user undoes it. */
void fl_process_die_with(pid_t parent);

int fl_pidfd_open(pid_t pid);
void fl_pidfd_signal(int pidfd, int signal_number);

/* A host-wide name that goes with its descriptor. It is -1, with EADDRINUSE, if someone has it. */
int fl_process_hold_name(const char *name);

/* For "TERM", "sigterm" or "15". 0 if it names none. */
int fl_signal_named(const char *text);

/* The exit status, or 128 plus the signal, as shells and Kubernetes give it. */
int fl_exit_code(int wait_status);

/* "exited with status 3", or "crashed with SIGSEGV". */
char *fl_describe_end(int wait_status);

/*
 * Runs `body` in a child and returns what it wrote to FL_KEPT_FD. It is an error if the child
 * crashes, outlasts the timeout or returns non-zero; in the last case its text is the message.
 */
char *fl_process_ask(int (*body)(const void *data), const void *data, double timeout_seconds,
                     GError **error);

/* For a `body`: writes the text and returns `status`. */
int fl_process_answer(const char *text, int status);
