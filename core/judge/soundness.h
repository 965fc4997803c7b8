/* No false green: whether a trial that ran to its end may be used as evidence. */
#pragma once

#include "core/plan/plan.h"

struct fl_trial_end {
    bool exited_by_itself; /* As opposed to being stopped by faultlab. */
    bool was_cut_short;    /* It ended before the plugin was done with it. */
};

/* An exit, an OOM kill or a timeout that no expectation excuses. */
bool fl_soundness_check_ending(const fl_plan *plan, const fl_arm *arm, const cJSON *metrics,
                               struct fl_trial_end end, GError **error);

/* Failed requests, and judged metrics that are missing or of the wrong kind. */
bool fl_soundness_check_metrics(const fl_plan *plan, const fl_arm *arm, const cJSON *metrics,
                                GError **error);

/* Whether more requests failed than a trial may have unless that is judged. */
bool fl_soundness_has_many_errors(const cJSON *metrics);
