/* The runner's side of the plugin's host calls. */
#pragma once

#include "core/runner/trial.h"

void fl_requests_handle(struct fl_trial_state *trial, const cJSON *request);

/* Answers the pending `wait`, if its program has ended or its time is up. */
void fl_requests_answer_wait(struct fl_trial_state *trial);
