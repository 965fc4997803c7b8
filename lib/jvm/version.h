/* JDK versions and ranges of them. */
#pragma once

#include "lib/error.h"

/* 1.8.0_472 and 8u472 are both {8, 0, 472}. `length` is how many parts were written. */
struct fl_jdk_version {
    int parts[4];
    int length;
};

/* Ignores a build or vendor suffix, as in "17.0.15+6" or "11.0.15-internal". */
bool fl_jdk_version_parse(const char *text, struct fl_jdk_version *ret_version);
char *fl_jdk_version_format(const struct fl_jdk_version *version);

/* Compares only the parts that `pattern` has, so 17.0.15 equals the pattern 17. */
int fl_jdk_version_compare(const struct fl_jdk_version *version,
                           const struct fl_jdk_version *pattern);

/* A range is "17", ">=11 <21", "11-17", "11..17" or "17+", or several joined by "||". */
bool fl_jdk_range_check(const char *range, GError **error);
bool fl_jdk_range_contains(const char *range, const struct fl_jdk_version *version);
