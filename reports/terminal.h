/* The terminal report. It reads a result, and never measures or judges. */
#pragma once

#include "lib/json.h"

/* `folder` is where the result's files are. */
void fl_terminal_entry(GString *out, const cJSON *entry, const cJSON *result, const char *folder);

/* What follows the last scenario. */
void fl_terminal_closing(GString *out, const cJSON *result, const char *folder);

/* What a scenario would do, from the entry of a dry run. */
void fl_terminal_plan(GString *out, const cJSON *entry, const cJSON *result);
