/* The reports that are written beside result.json. */
#pragma once

#include "lib/json.h"

struct fl_report_source {
    const cJSON *result;
    /* Opens a log, a dump or a series by the path that the result gives it, or returns -1. */
    int (*open_file)(const void *folder, const char *path);
    const void *folder;
};

struct fl_report_file {
    const char *name;
    void (*render)(GString *out, const struct fl_report_source *source);
};

/* It is ended by an entry without a name. */
extern const struct fl_report_file fl_report_files[];

void fl_html_render(GString *out, const struct fl_report_source *source);
void fl_markdown_render(GString *out, const struct fl_report_source *source);
void fl_junit_render(GString *out, const struct fl_report_source *source);
void fl_prometheus_render(GString *out, const struct fl_report_source *source);
void fl_csv_render(GString *out, const struct fl_report_source *source);
