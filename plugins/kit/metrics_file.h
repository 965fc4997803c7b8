/* The file to which a program appends its "name value" lines. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

#define FL_METRICS_VARIABLE "FAULTLAB_METRICS"

/* Returns the entry for the program's environment. `name` tells a trial's files apart. */
char *fl_metrics_file_create(const struct fl_trial *trial, const char *name, GError **error);

/* Its whole lines. Takes that entry, and the program once it has ended. */
GString *fl_metrics_file_read(const char *variable, const struct fl_process *program,
                              GError **error);
