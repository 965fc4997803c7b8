/* From an entry's trials to the verdicts on its expectations. */
#pragma once

#include "core/judge/stats.h"
#include "core/plan/plan.h"

/* Met if the whole interval is within the bounds, not met if all of it is outside. */
enum fl_verdict fl_judge_interval(double low, double high, double at_least, double at_most);

/* The expectations as a result lists them, with `verdict` on each that can be judged. */
cJSON *fl_judge_list(const fl_plan *plan, enum fl_verdict verdict);

/*
 * Rewrites the entry's expectations from its trials so far; one on a broken arm is an error. `peer`
 * is NULL, or the other side of a comparison, for an arm that only that side has.
 */
enum fl_verdict fl_judge_entry(const fl_plan *plan, cJSON *entry, const cJSON *peer);

/* Gives each arm a `summary`: the median of each metric over its sound trials. */
void fl_judge_summarize(cJSON *entry);

/* A run that was killed had yet to do that for its last scenario. */
void fl_judge_summarize_stored(cJSON *entry);
