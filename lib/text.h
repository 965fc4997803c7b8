/* Names, suggestions, and users' text made safe to print. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FL_NAME_PATTERN "^[A-Za-z0-9_-]{1,64}$"
#define FL_NAME_RULE "use 1 to 64 letters, digits, \"_\" or \"-\""
#define FL_METRIC_NAME_RULE                                                                        \
    "start with a letter and use up to 64 letters, digits, \"_\", \"-\" or \".\""

/* A list of strings, ended by NULL. */
#define FL_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool fl_is_name(const char *text);
bool fl_is_metric_name(const char *text);

static inline bool fl_streq(const char *left, const char *right)
{
    return g_strcmp0(left, right) == 0;
}

/* `pattern` must last, as it is compiled once. The text may be any bytes. */
GRegex *fl_pattern(const char *pattern);

static inline bool fl_matches(const char *pattern, const char *text)
{
    return g_regex_match(fl_pattern(pattern), text, 0, NULL);
}

/* Reads all of `text` as a plain, finite decimal: no hexadecimal, "inf" or "nan". */
bool fl_parse_decimal(const char *text, double *ret_value);

/* The number after the label that starts a line, or NaN. */
double fl_number_after(const char *text, const char *label);

/* Skips a UTF-8 byte-order mark. */
const char *fl_skip_bom(const char *text);

/* Valid UTF-8 with control characters other than newline spelled out, for a terminal. */
char *fl_printable(const char *text);

/* Valid UTF-8 of at most this many characters, which end in "..." if it had more. */
char *fl_clip(const char *text, long characters_max);

/* "a, b or c", with `last_joint` for "or". */
char *fl_join_words(const GPtrArray *words, const char *last_joint);

/* The candidate that `typed` is probably a slip for, or NULL. */
const char *fl_closest(const char *typed, const GPtrArray *candidates);

/* 'did you mean "x"?', or else 'choose from a, b or c'. */
char *fl_suggest(const char *typed, const GPtrArray *candidates);

/* The words as one would type them into a shell. */
char *fl_shell_line(const char *const *words);
