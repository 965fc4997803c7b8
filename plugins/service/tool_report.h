/* What the user's load tool reports, as metrics. */
#pragma once

#include "lib/json.h"
#include "plugins/service/config.h"

typedef struct tool_report {
    const struct fl_server *server;
    cJSON *described;
    cJSON *counts;       /* requests, errors and error_rate, held back for the spot check. */
    const char *usurped; /* A metric that is not the tool's to report. */
} tool_report;

tool_report tool_report_new(const struct fl_server *server);
void tool_report_clear(tool_report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tool_report, tool_report_clear)

/* These take its standard output, and its metrics file. */
bool tool_report_read_json(tool_report *report, const GString *output, GError **error);
bool tool_report_read_lines(tool_report *report, const GString *lines, GError **error);

/* Checks its counts against the service, and records them. */
bool tool_report_conclude(tool_report *report, GError **error);
