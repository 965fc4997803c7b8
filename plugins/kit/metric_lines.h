/* "name value" lines, as workloads report them. */
#pragma once

#include "lib/error.h"

/*
 * Calls `record` for each line, in order. A value is the rest of its line. Blank lines, CRLF and a
 * byte-order mark make no difference. `source` names the text in messages.
 */
bool fl_metric_lines_parse(const GString *text, const char *source,
                           void (*record)(const char *name, const char *value), GError **error);
