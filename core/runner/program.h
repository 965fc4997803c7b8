/* A program that the plugin started in a trial, with its output. */
#pragma once

#include "containers/child.h"
#include "core/runner/trial.h"

struct fl_program {
    fl_child *child;
    bool is_outside;
    double stop_asked; /* When faultlab first asked it to go; infinity until then. */
    int stop_signal;   /* The signal that it asked with then. */
    int output_fd;     /* -1 once the output has ended. */
    bool has_output;
    char *scratch; /* NULL if it is outside. */
    const fl_store *store;
    fl_log *log;
    char *log_path;
    char *log_relative_path;
};

/* `request` is the plugin's "start" message. The trial owns the program. */
struct fl_program *fl_program_start(struct fl_trial_state *trial, const cJSON *request,
                                    GError **error);

bool fl_program_is_running(const struct fl_program *program);
bool fl_program_exited_by_itself(const struct fl_program *program);

void fl_program_signal(struct fl_program *program, int signal_number, bool is_stop);

/* Stores the output that is there now. */
void fl_program_pump(struct fl_program *program, struct fl_trial_state *trial);

/* Takes note of its end. */
void fl_program_collect(struct fl_program *program, struct fl_trial_state *trial);

/* Kills it if need be, and completes its log. */
void fl_program_finish(struct fl_program *program, struct fl_trial_state *trial);

void fl_program_free(struct fl_program *program);
