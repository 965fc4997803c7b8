/* Strict JSON syntax, which cJSON does not enforce, with the positions that it does not keep. */
#pragma once

#include "lib/error.h"

/* Memory goes by the number of values, however few bytes each takes in the file. */
enum {
    FL_NESTING_MAX = 32,
    FL_VALUES_MAX = 300000,
};

#define FL_EMPTY_FILE "the file is empty; `faultlab init` prints a scenario to start from"
#define FL_TOO_DEEP "this is nested deeper than the limit of %d levels; flatten it"
#define FL_TOO_MANY "the file has over the limit of %d values; make it smaller"
#define FL_ODD_SPACE "this is a no-break or invisible space; replace it with a plain one"

struct fl_position {
    int line;
    int column;
    const char *word; /* For a number: where it starts in the text, and its length. */
    size_t word_length;
};

/*
 * Returns a struct fl_position for each value, in document order; a member's is that of its key.
 * An error starts with "LINE:COLUMN: ". The text must be followed by a NUL.
 */
GArray *fl_syntax_scan(const char *text, size_t length, GError **error);

/* Likewise for any number of values in a row, as jq prints them. NULL if it is not that. */
GArray *fl_syntax_scan_series(const char *text, size_t length, int nesting_max, int values_max);

struct fl_position fl_syntax_position_at(const char *text, size_t offset);

bool fl_syntax_is_number(const char *word);

/* What word processors and web pages put in place of spaces and quotes. */
bool fl_syntax_is_odd_space(gunichar character);
bool fl_syntax_is_curly_quote(gunichar character);
