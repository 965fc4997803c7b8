#include "plugins/gc-scavenger/collector/model.h"

#include "plugins/gc-scavenger/collector/system.h"

#include <stdlib.h>

struct model model_new(const struct settings *settings, int mutator)
{
    struct model model = {.recipe = recipe_for(settings, mutator)};

    model.slots = allocate_array(model.recipe.slots, sizeof *model.slots);
    return model;
}

static void assign(struct model_graph **slot, struct model_graph *graph)
{
    if (graph)
        graph->holders++;
    if (*slot && --(*slot)->holders == 0)
        free(*slot);
    *slot = graph;
}

void model_advance(struct model *model, int64_t steps_done)
{
    for (; model->steps_done < steps_done; model->steps_done++) {
        struct step step = recipe_next(&model->recipe);
        struct model_graph **slot = &model->slots[step.slot];

        if (step.action == ACTION_SHARE) {
            assign(slot, model->slots[step.other_slot]);
            continue;
        }
        if (step.action == ACTION_BUILD) {
            assign(slot, allocate_array(1, sizeof **slot));
            (*slot)->plan = step.graph;
        }
        if (*slot)
            (*slot)->leaf = step.leaf;
    }
}

void model_clear(struct model *model)
{
    for (uint32_t i = 0; i < model->recipe.slots; i++)
        assign(&model->slots[i], NULL);
    free(model->slots);
}
