/* A result's tables, for any format to draw. They are those of reports/layout.h. */
#pragma once

#include "reports/entries.h"

/* Adds a row of the entry's arm names, after `corner`. */
void fl_tables_add_header(GPtrArray *table, const cJSON *entry, const char *corner);

/* Whether the metric, if it is not judged, tells enough to be shown. */
bool fl_tables_is_worth_a_row(const cJSON *entry, const cJSON *metric);

bool fl_tables_is_judged(const cJSON *entry, const char *metric);

/* Each arm's medians: all judged metrics, then at most `unjudged_max` others. */
GPtrArray *fl_tables_medians(const cJSON *entry, int unjudged_max, int *ret_left_out);

/* A column for each point: its values, its verdict and its medians. */
GPtrArray *fl_tables_sweep(struct fl_points points, const cJSON *jdks);

GPtrArray *fl_tables_matrix(const cJSON *matrix);

/* The values of a point or a cliff, with a JDK's version in place of its long path. */
GStrv fl_tables_name_values(const cJSON *values, const cJSON *jdks);
