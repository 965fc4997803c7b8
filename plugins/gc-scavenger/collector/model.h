/* What a mutator's slots should hold, worked out from its recipe alone, outside the heap. */
#pragma once

#include "plugins/gc-scavenger/collector/recipe.h"

struct model_graph {
    int holders;
    struct graph_plan plan;
    struct leaf_plan leaf;
    const void *found_at; /* The verifier's note. */
};

struct model {
    struct recipe recipe;
    int64_t steps_done;
    struct model_graph **slots;
};

struct model model_new(const struct settings *settings, int mutator);
void model_advance(struct model *model, int64_t steps_done);
void model_clear(struct model *model);
