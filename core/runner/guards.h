/* A trial's guards. One that trips aborts the run. */
#pragma once

#include "core/runner/trial.h"

/* Those on the host, as the fault is about to begin, with a first look. */
void fl_guards_arm_host(struct fl_trial_state *trial);

/* The others, as the window opens. */
void fl_guards_arm(struct fl_trial_state *trial);

void fl_guards_see(struct fl_trial_state *trial, const char *series, double value);

/* Reads the host, and listens for silence. */
void fl_guards_tend(struct fl_trial_state *trial);

/* As the fault is lifted. Only the first call does anything. */
void fl_guards_disarm(struct fl_trial_state *trial);

/* Once the plugin is done: notes each guard that had nothing to look at. */
void fl_guards_report(const struct fl_trial_state *trial);
