/* The target in one trial: found at its start, and tightened and observed during its window. */
#pragma once

#include "core/runner/trial.h"

/* Each does nothing in an arm without a target, and in prepare(). */
bool fl_target_watch_prepare(struct fl_trial_state *trial, GError **error);

bool fl_target_watch_tighten(struct fl_trial_state *trial, GError **error);
void fl_target_watch_begin(struct fl_trial_state *trial);

/* Puts its limits back. The trial fails if they had not held, or cannot be put back. */
void fl_target_watch_restore(struct fl_trial_state *trial);

/* Records its metrics. Only the first call does anything. */
void fl_target_watch_end(struct fl_trial_state *trial);

/* Once the plugin is done: fails if the target went unobserved. */
bool fl_target_watch_check(const struct fl_trial_state *trial, GError **error);

/* NULL without a target. */
const fl_cgroup *fl_target_watch_cgroup(const struct fl_trial_state *trial);

void fl_target_watch_free(struct fl_target_watch *watch);
