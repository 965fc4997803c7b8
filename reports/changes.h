/* A comparison's changes, grouped and put in words, for any format to use. */
#pragma once

#include "lib/json.h"

/* "From JDK 17 to JDK 21" */
char *fl_changes_title(const cJSON *result);

/* How much was compared. */
char *fl_changes_extent(const cJSON *result);

/* "fails", "unsure", "error", "accepted", "better", "advice" or "note". */
const char *fl_changes_mark(const cJSON *change);

/* Whether it keeps the verdict from being `met`. */
bool fl_changes_is_blocking(const cJSON *change);

/* A change's scenario and point. A pair, given by its old entry, has the same as its changes. */
char *fl_changes_label(const cJSON *change);
char *fl_changes_pair_label(const cJSON *old);

/* Changes that read the same, wherever they were found. */
struct fl_change_group {
    const cJSON *first;
    int count;
    char *places; /* "a (baseline and fault); b (fault)", or empty. */
};

/*
 * An array that owns its struct fl_change_group: those of a section, or for NULL of all, with
 * whatever holds up the gate first. Harmless doubts are left out.
 */
GPtrArray *fl_changes_group(const cJSON *result, const char *section);

/* The harmless doubts, as an array that owns a line for each arm. */
GPtrArray *fl_changes_doubts(const cJSON *result);

#define FL_CHANGES_DOUBTS_HEADING "Undecided metrics, and the change that each could hide"

#define FL_CHANGES_DRIFT_NOTE                                                                      \
    "These runs were not shuffled together, so a host that drifted between them reads as a "       \
    "change. `faultlab compare` rules that out."
