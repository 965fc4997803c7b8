/* The terminal report. It reads a result, and never measures or judges. */
#pragma once

#include "reports/entries.h"

/* `folder` is where the result's files are. */
void fl_terminal_entry(GString *out, const cJSON *entry, const cJSON *result, const char *folder);

/* What follows the last scenario. */
void fl_terminal_closing(GString *out, const cJSON *result, const char *folder);

/* A stored result in short: the answers that its reports open with. */
void fl_terminal_story(GString *out, const cJSON *result, const char *folder);

/* The parts of an entry's report that a dry run has too. */
void fl_terminal_heading(GString *out, const cJSON *entry, const cJSON *result);
void fl_terminal_arms(GString *out, const cJSON *entry);
void fl_terminal_caveats(GString *out, const cJSON *entry);

/* The width of a column of the arms' names. */
int fl_terminal_arm_columns(const cJSON *entry);

/* The rest are for reports on several entries. This is the heading that they share. */
void fl_terminal_title(GString *out, const cJSON *entry, const cJSON *result);

void fl_terminal_failed_output(GString *out, const cJSON *entry, const char *folder);

/* What was simulated and noted in those that ran. Each once. */
void fl_terminal_shared_caveats(GString *out, struct fl_points points);

/* What to do next, where the files are unless `folder` is NULL, and the verdict after `lead`. */
void fl_terminal_ending(GString *out, const cJSON *result, const char *folder, const char *lead);
