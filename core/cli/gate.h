/* What `compare` and `diff` share: --gate, --accept, and the draft of an accept file. */
#pragma once

#include "core/cli/cli.h"
#include "core/compare/pair.h"
#include "core/store/store.h"

typedef struct fl_gating {
    struct fl_gate gate;
    GStrv metrics;
    cJSON *accepted;
} fl_gating;

/*
 * Reads the options, and gives the result, whose entries are pairs, its `comparison.gate`. Unless
 * `takes_any_metric`, --gate must name metrics that the entries describe.
 */
bool fl_gating_read(fl_gating *gating, const struct fl_arguments *arguments, cJSON *result,
                    bool takes_any_metric, GError **error);

void fl_gating_clear(fl_gating *gating);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_gating, fl_gating_clear)

/* Completes the result's `changes`. `store`, which may be NULL, gets the draft. */
enum fl_verdict fl_gating_judge(const fl_gating *gating, cJSON *result, const fl_store *store);
