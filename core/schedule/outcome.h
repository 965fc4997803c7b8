/* Whose problem a scheduled attempt is: nobody's, the service's, or the experiment's. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

enum fl_outcome {
    FL_PASSED = 1 << 0,
    FL_SERVICE_FAILED = 1 << 1,
    FL_EXPERIMENT_BROKE = 1 << 2,
    FL_STOPPED = 1 << 3,
};

/* An exit status is an exit code, or one of these. */
enum {
    FL_STATUS_UNKNOWN = -1,
    FL_STATUS_SIGNAL = -2,
};

/* As systemd's $EXIT_STATUS has it. `text` may be NULL. */
bool fl_outcome_parse_status(const char *text, int *ret_status, GError **error);

/* False if an attempt that ended so must not be credited with this result. */
bool fl_outcome_admits(const cJSON *result, int status);

/* At least one bit. `result` is NULL if the attempt left none. */
unsigned fl_outcome_of(const cJSON *result, int status);

/* A flag for each outcome, by name. */
cJSON *fl_outcome_to_json(unsigned outcome);
