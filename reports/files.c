#include "reports/files.h"

const struct fl_report_file fl_report_files[] = {
    {"report.html", fl_html_render}, {"report.md", fl_markdown_render},
    {"junit.xml", fl_junit_render},  {"metrics.prom", fl_prometheus_render},
    {"trials.csv", fl_csv_render},   {0},
};
