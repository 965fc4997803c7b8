/* Ways through a result's scenarios that several formats share. */
#pragma once

#include "lib/result.h"

struct fl_points fl_entries_all(const cJSON *result);

/* The first in which the most arms worked, and which so knows the most metrics. */
const cJSON *fl_entries_fullest(struct fl_points points);

int fl_entries_count_working_arms(const cJSON *entry);

/* Borrowed entries. Those of one verdict keep their order. */
GPtrArray *fl_entries_worst_first(const cJSON *result);

/* Each entry's name, with ".2" and so on where name, point and side would not tell it apart. */
GStrv fl_entries_distinct_names(const cJSON *result);

/* The scenarios' names, each once: "a", "a and b", or "a, b, c and 2 more". */
char *fl_entries_subject(const cJSON *result);

/* "5 met and 1 not_met", the worst first. */
char *fl_entries_tally(const cJSON *result);

/* An object of `simulations` and `notes`, from those that ran. Each is there once. */
cJSON *fl_entries_caveats(struct fl_points points);

/* A sentence for each image that was fetched: its digest, and its JDK. Each is there once. */
cJSON *fl_entries_images(struct fl_points points);

/* Whose last lines a failed trial quotes: "workload", "neighbor", "dependency" or "command". */
const char *fl_entries_culprit(const cJSON *trial);

/* The arm's first trial with findings, or NULL; and how many of its trials have some. */
const cJSON *fl_entries_first_with_findings(const cJSON *arm, int *ret_count);

/* The first expectation that shows this, or NULL. */
const cJSON *fl_entries_first_showing(const cJSON *entry, const char *shows);

/* Whether one that shows this is not met. */
bool fl_entries_misses(const cJSON *entry, const char *shows);

/* The sentence on whether the arm's pressure reached its target, or NULL. */
const char *fl_entries_target_finding(const cJSON *arm);
