/* What became of each expectation from the old side to the new. */
#pragma once

#include "core/compare/pair.h"

/* One expectation, as each side judged it. */
struct fl_judged {
    const struct fl_pair *pair;
    const cJSON *old;
    const cJSON *new;
    enum fl_verdict before;
    enum fl_verdict after;
};

/* Adds and returns a change that says `finding`, and then what each side measured. */
cJSON *fl_judged_report(const struct fl_judged *judged, enum fl_change_kind kind,
                        const char *finding, cJSON *changes);

void fl_compare_expectations(const struct fl_pair *pair, cJSON *changes);
