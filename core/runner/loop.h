#pragma once

#include "core/runner/trial.h"

/* The poll loop. Returns when the plugin is done, dead or past its deadline, when a neighbor has
 * failed, or on an abort. */
void fl_loop_run(struct fl_trial_state *trial);
