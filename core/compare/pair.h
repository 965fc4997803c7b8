/* One scenario's old and new entry, as result.json holds them. Comparing reads nothing else. */
#pragma once

#include "core/compare/changes.h"

struct fl_gate {
    const char *const *metrics; /* Those that --gate names, or NULL if every one counts. */
    int scenario_count;         /* They share the chance of a false alarm. */
};

struct fl_pair {
    const cJSON *old;
    const cJSON *new;
    const struct fl_gate *gate;
};

/* Whether the sides are two arms, of which each entry holds one, and not the same arms twice. */
bool fl_pair_is_of_arms(const struct fl_pair *pair);

/* The old side's counterpart to an arm of the new, or NULL. */
const cJSON *fl_pair_old_arm(const struct fl_pair *pair, const cJSON *new_arm);

/* Whether the arm has sound trials on both sides, and no broken one. */
bool fl_pair_works(const struct fl_pair *pair, const cJSON *new_arm);

/* Whether a trial of the arm was killed, timed out or failed, which an expectation allowed. */
bool fl_arm_ends_abnormally(const cJSON *arm);

/* Appends all that differs to `changes`. False if the sides had nothing to compare. */
bool fl_pair_compare(const struct fl_pair *pair, cJSON *changes);
