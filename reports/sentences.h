/* A result's figures in plain words, for any format to use. */
#pragma once

#include "lib/json.h"

/* A metric's value with its unit, or its text. */
char *fl_sentence_value(const cJSON *entry, const char *metric, const cJSON *value);

/* What was expected and, if it was judged, what was found. */
char *fl_sentence_expectation(const cJSON *entry, const cJSON *expectation);

/* The finding on all expectations that show this: "symptom", "cause", "cure" or NULL. */
const char *fl_sentence_conclusion(const cJSON *entry, const char *shows);

/* How one arm's settings differ from another's. Empty if they do not. */
char *fl_sentence_differences(const cJSON *settings, const cJSON *reference);
