/* What a plugin reports, checked and put on the record with nothing secret in it. */
#pragma once

#include "core/runner/trial.h"

/* A metric, a series point, a finding, a simulation or a note. */
bool fl_evidence_record(struct fl_trial_state *trial, const cJSON *request, GError **error);

bool fl_evidence_attach(struct fl_trial_state *trial, const cJSON *request, GError **error);
