/* The runner's own metrics of a trial that has ended, and whether that trial is evidence. */
#pragma once

#include "core/runner/program.h"

/* The workload that the exit code is taken from: the first to fail, else the first; or NULL. */
const struct fl_program *fl_measure_deciding_program(const struct fl_trial_state *trial);

bool fl_measure_trial(const struct fl_trial_state *trial, GError **error);

bool fl_measure_check_ending(const struct fl_trial_state *trial, GError **error);
bool fl_measure_check_metrics(const struct fl_trial_state *trial, GError **error);
