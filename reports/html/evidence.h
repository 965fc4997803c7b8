/* What a trial left beside result.json, read back for drawing. */
#pragma once

#include "reports/files.h"

struct fl_point {
    double time;
    double value;
};

/*
 * The one in which a guard tripped; else the sound trial in the middle by the entry's first judged
 * metric; else the last; else NULL.
 */
const cJSON *fl_evidence_typical_trial(const cJSON *entry, const cJSON *arm);

/* The metric that that goes by. */
const char *fl_evidence_ranking_metric(const cJSON *entry);

/* An array of struct fl_point, or NULL. Of a long series, the extremes of each slice are kept. */
GArray *fl_evidence_series(const struct fl_report_source *source, const char *path);

#define FL_EVIDENCE_UNPOOLED "in no pool"

/* The pools in one of the trial's thread dumps, as fl_pools_count_by_label() has them; or NULL. */
cJSON *fl_evidence_pools(const struct fl_report_source *source, const cJSON *trial);
