/* Follows a program's "name value" lines while it runs, for the guards that watch them. */
#pragma once

#include "plugins/kit/metrics_file.h"

typedef struct fl_metrics_tail fl_metrics_tail;

/* `variable` is from fl_metrics_file_create(). NULL if no metric is guarded. */
fl_metrics_tail *fl_metrics_tail_start(const struct fl_host *host, const struct fl_trial *trial,
                                       const char *variable);

/* Takes a last look, and frees it. Accepts NULL. */
void fl_metrics_tail_finish(fl_metrics_tail *tail);
