/* Strict JSON syntax, which cJSON does not enforce, with the positions that it does not keep. */
#pragma once

#include "lib/error.h"

enum {
    FL_NESTING_MAX = 32
};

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
