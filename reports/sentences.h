/* A result's figures in plain words, for any format to use. */
#pragma once

#include "lib/json.h"

#define FL_SENTENCE_UNCHECKED "Nothing was checked: this scenario has no expectations."

/* A metric's value with its unit, or its text. */
char *fl_sentence_value(const cJSON *entry, const char *metric, const cJSON *value);

/* The same, but unrounded if it would otherwise read like `other`, from which it differs. */
char *fl_sentence_value_beside(const cJSON *entry, const char *metric, const cJSON *value,
                               const cJSON *other);

/* What was expected and, if it was judged, what was found. */
char *fl_sentence_expectation(const cJSON *entry, const cJSON *expectation);

/* What was expected alone, which reads the same in every run. */
char *fl_sentence_demand(const cJSON *entry, const cJSON *expectation);

/* A setting's value. Of a list that only adds to `reference`, which may be NULL, the additions. */
char *fl_sentence_setting(const cJSON *value, const cJSON *reference);

/* How one arm's settings differ from another's. Empty if they do not. */
char *fl_sentence_differences(const cJSON *settings, const cJSON *reference);

/* An arm's typical value of a metric, short enough for a table; "-" if it has none. */
char *fl_sentence_cell(const cJSON *entry, const cJSON *arm, const char *metric);

/* "container.cpu_limit=2, jdk=17", or empty. */
char *fl_sentence_point(const cJSON *point);

/* "name", or "name at container.cpu_limit=2, jdk=17". */
char *fl_sentence_label(const char *name, const cJSON *point);

/* That of an entry. */
char *fl_sentence_entry(const cJSON *entry);

/* "cgroup v2, 8 real CPUs" */
char *fl_sentence_host(const cJSON *result);
