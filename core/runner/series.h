/* A trial's series: one CSV file each, of seconds on the trial's clock and values. */
#pragma once

#include "core/runner/trial.h"

GHashTable *fl_series_table_new(void);

bool fl_series_add(struct fl_trial_state *trial, const char *name, double time, double value,
                   GError **error);

/* The same for the plugin, which is held to limits. */
bool fl_series_add_plugins(struct fl_trial_state *trial, const char *name, double time,
                           double value, GError **error);
