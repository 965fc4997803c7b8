/* "name value" lines, as workloads report them. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

typedef void fl_metric_handler(const char *name, const char *value, void *data);

/*
 * Calls `handle` for each line, in order. A value is the rest of its line. Blank lines, CRLF and a
 * byte-order mark make no difference. `source` names the text in messages.
 */
bool fl_metric_lines_parse(const GString *text, const char *source, fl_metric_handler *handle,
                           void *data, GError **error);

/* Likewise, and records each line as a metric. */
bool fl_metric_lines_record(const struct fl_host *host, const GString *text, const char *source,
                            GError **error);
