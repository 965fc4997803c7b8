/* Kubernetes quantities and durations: reading them, and writing figures for people. */
#pragma once

#include "lib/error.h"

#include <stdint.h>

/* Both round up, as Kubernetes does, and use no floating point. */
bool fl_parse_cpu(const char *text, int64_t *ret_millicores, GError **error);
bool fl_parse_bytes(const char *text, int64_t *ret_bytes, GError **error);

/* "250ms", "1m30s", or a bare number of seconds. */
bool fl_parse_duration(const char *text, double *ret_seconds, GError **error);

/* "25%" as 0.25. */
bool fl_parse_percentage(const char *text, double *ret_fraction);

/* Three significant digits in a fitting scale. `unit` is a metric's unit, or NULL. */
char *fl_format_value(double value, const char *unit);

/* A stretch of waiting: "8.5 s", "2 min 5 s" or "1 h 20 min". */
char *fl_format_span(double seconds);
