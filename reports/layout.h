/* Paragraphs and tables for an 80-column terminal. All text is made safe to print. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    FL_PAGE_COLUMNS = 80
};

/* The length of the `command` that the text starts with, ticks and all; or 0. */
size_t fl_layout_command_length(const char *text);

/* Wraps at spaces, but never inside a `command`. Later lines are indented as wide as `lead`. */
void fl_layout_paragraph(GString *out, const char *lead, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Each line as it is, after `lead`. */
void fl_layout_lines(GString *out, const char *lead, const char *text);

/* Appends laid-out text, and breaks any line that is still too wide, even inside a word. */
void fl_layout_fold(GString *out, const char *text);

/* A term, padded to `width`, and then its wrapped definition. */
void fl_layout_definition(GString *out, int width, const char *term, const char *definition);

/* The same, where the term is one of our words for a verdict, and may get its colour. */
void fl_layout_judged(GString *out, int width, const char *verdict, const char *text);

/* A table is an array of rows, and a row an array of strings that it owns. */
GPtrArray *fl_table_new(void);
GPtrArray *fl_table_add_row(GPtrArray *table, const char *label);

/* A row of two cells. It takes over the text, and trims it. */
void fl_table_add_pair(GPtrArray *table, const char *label, char *text);

/* Columns that do not fit go on in a further block, beside the labels again. */
void fl_table_render(GString *out, const GPtrArray *table, bool aligns_right);
