/* The pieces that every section of the page is made of. */
#pragma once

#include "reports/files.h"
#include "reports/html/scale.h"
#include "reports/markup.h"

struct fl_page {
    GString *out;
    const struct fl_report_source *source;
    int level; /* Of the headings of the sections that are being written. */
};

/* Whether the page has grown so large that no more detail is to be added. */
bool fl_page_is_full(const struct fl_page *page);

void fl_page_heading(const struct fl_page *page, const char *text);

/* Says that so many things are only in result.json, unless there are none. */
void fl_page_left_out(GString *out, int count, const char *things);

/* Text in which a `command` or an --option is set as code. */
void fl_page_prose(GString *out, const char *text);

/* A verdict or the like, with a sign that does not need its colour. */
void fl_page_badge(GString *out, const char *word);

/* A table of reports/layout.h with two columns, as terms and their definitions. */
void fl_page_definitions(GString *out, const char *style, const GPtrArray *table);

/* Its header, and its rows from `first` up to `end`. Verdicts become badges if `has_badges`. */
void fl_page_table_rows(GString *out, const GPtrArray *table, guint first, guint end,
                        bool has_badges);

/* The same for all of it. It takes over the table. */
void fl_page_table(GString *out, GPtrArray *table, bool has_badges);

/* The class that colours an arm by its part in the entry: "fault", "cure" or "plain". */
const char *fl_page_role(const cJSON *entry, const char *arm);

/* Within an SVG element: a line of that class from top to bottom, and then one at each tick. */
void fl_page_upright(GString *out, const char *style, double percent);
void fl_page_grid(GString *out, const struct fl_scale *scale);

/* The labels beneath a plot. */
void fl_page_axis(GString *out, const struct fl_scale *scale);
