/* The sections of the page. One that has nothing to show writes nothing. */
#pragma once

#include "reports/html/parts.h"

/* All of an entry's, which are those below and its tables. */
void fl_section_entry(const struct fl_page *page, const cJSON *entry);

void fl_section_judged(const struct fl_page *page, const cJSON *entry);
void fl_section_timelines(const struct fl_page *page, const cJSON *entry);
void fl_section_findings(const struct fl_page *page, const cJSON *entry);
void fl_section_pools(const struct fl_page *page, const cJSON *entry);

/* These are about the whole result. */
void fl_section_sweeps(const struct fl_page *page);
void fl_section_comparison(const struct fl_page *page);

/* Opens the fold that holds one of several entries. `verdict` may be NULL. */
void fl_section_open_fold(GString *out, const char *verdict, const char *label, bool is_open);
