/* What ends a run before its time. Each cause is a record, as the result's `abort` has it. */
#pragma once

#include "lib/json.h"

/* What the command line allows a run. */
struct fl_run_terms {
    double deadline; /* On fl_now()'s clock, or infinity. */
    double deadline_seconds;
    bool refuses_to_wait;
};

/* From here on, a signal that would end the process makes the descriptor readable instead. */
int fl_abort_catch_signals(void);

cJSON *fl_abort_new(const char *cause, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The kill switch, the deadline or a signal; or NULL. */
cJSON *fl_abort_look(int signal_fd, const struct fl_run_terms *terms);
