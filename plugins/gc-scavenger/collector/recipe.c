#include "plugins/gc-scavenger/collector/recipe.h"

#include "plugins/gc-scavenger/collector/random.h"

enum {
    LEAF_WORDS_MAX = 16,
    GARBAGE_WORDS_MAX = 1024,
    MESH_REACH = 8,
    ACTION_ODDS = 16, /* One share and two touches in so many steps. */
    MEAN_GRAPH_BYTES = 2800,
    MEAN_STEP_BYTES = 6400,
};

struct recipe recipe_for(const struct settings *settings, int mutator)
{
    return (struct recipe){
        .random = mix(settings->seed * MUTATORS_MAX + (uint64_t)mutator),
        .shape = (enum shape)settings->shape,
        .slots =
            2 * (uint32_t)(settings->live_bytes / settings->mutators / MEAN_GRAPH_BYTES / 2 + 1),
        .steps = settings->allocate_bytes / settings->mutators / MEAN_STEP_BYTES + 1,
    };
}

struct step recipe_next(struct recipe *recipe)
{
    uint64_t *random = &recipe->random;
    uint32_t odds = random_below(random, ACTION_ODDS);
    enum shape drawn_shape = random_below(random, SHAPE_MIXED);
    struct step step = {.action = odds == 0  ? ACTION_SHARE
                                  : odds < 3 ? ACTION_TOUCH
                                             : ACTION_BUILD};

    step.slot = random_below(random, recipe->slots);
    step.other_slot = random_below(random, recipe->slots);
    step.graph.shape = recipe->shape == SHAPE_MIXED ? drawn_shape : recipe->shape;
    step.graph.nodes = 1 + (int)random_below(random, GRAPH_NODES_MAX);
    step.graph.stamp = random_next(random) * GRAPH_NODES_MAX;
    step.leaf.words = 1 + random_below(random, LEAF_WORDS_MAX);
    step.leaf.stamp = random_next(random);
    step.garbage_words = random_below(random, GARBAGE_WORDS_MAX);
    return step;
}

int graph_entries(const struct graph_plan *graph)
{
    return graph->shape == SHAPE_ARRAY ? graph->nodes : 1;
}

static int mesh_shortcut(const struct graph_plan *graph, int node)
{
    return node + 2 + (int)(mix(graph->stamp + (uint64_t)node) % MESH_REACH);
}

int graph_edge(const struct graph_plan *graph, int node, int reference)
{
    int target = NO_NODE;

    if (graph->shape == SHAPE_LIST && reference == 0)
        target = node + 1;
    else if (graph->shape == SHAPE_TREE)
        target = 2 * node + 1 + reference;
    else if (graph->shape == SHAPE_RING)
        target = (node + (reference == 0 ? 1 : graph->nodes - 1)) % graph->nodes;
    else if (graph->shape == SHAPE_MESH)
        target = reference == 0 ? node + 1 : mesh_shortcut(graph, node);
    return target < graph->nodes ? target : NO_NODE;
}
