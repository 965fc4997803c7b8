/* What a sweep or a search found, in plain words. */
#pragma once

#include "lib/json.h"

#define FL_CLIFFS_NONE "No cliff lies between neighboring values."

/* "A cliff between 1 and 2 of container.cpu_limit". `jdks` is the matrix's, or NULL. */
char *fl_cliffs_heading(const cJSON *cliff, const cJSON *jdks);

/* What changes there, as an array that owns its clauses. `entry` gives the units. */
GPtrArray *fl_cliffs_changes(const cJSON *entry, const cJSON *cliff, const cJSON *jdks);

/* Whether the sweep is one row of a matrix of JDKs, which says all that it would. */
bool fl_cliffs_is_left_to_matrix(const cJSON *sweep, const cJSON *result);

/* Where the verdict of the result's search flips, if it does. */
char *fl_cliffs_search_finding(const cJSON *result);
