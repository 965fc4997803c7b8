#include "plugins/gc-scavenger/collector/verifier.h"

static const char *check_object(const struct heap *heap, struct object *const *slot,
                                uint32_t references, uint32_t data_words)
{
    const struct object *object = *slot;

    if (!space_has_in_use(&heap->eden, object) && !space_has_in_use(&heap->from, object) &&
        !space_has_in_use(&heap->old, object))
        return "a reference leads to no space in use";
    if (heap_is_old(heap, slot) && heap_is_young(heap, object) &&
        !heap->dirty_cards[heap_card_of(heap, slot)])
        return "an old-to-young reference is on a clean card";
    if (object->mark & MARK_FORWARDED)
        return "a reference leads to an object that has moved";
    if (object->references != references || object_data_words(object) != data_words)
        return "an object has the wrong size";
    return NULL;
}

static const char *check_data(const struct object *object, uint64_t stamp)
{
    for (uint32_t i = 0; i < object_data_words(object); i++)
        if (object_data(object)[i] != stamp + i)
            return "an object has the wrong data";
    return NULL;
}

struct walk {
    const struct heap *heap;
    const struct graph_plan *plan;
    const struct object *found[GRAPH_NODES_MAX];
};

static const char *check_node(struct walk *walk, struct object *const *slot, int node)
{
    if (node == NO_NODE)
        return *slot ? "a reference should be null" : NULL;
    const char *problem = check_object(walk->heap, slot, NODE_REFERENCES, 1);
    if (problem)
        return problem;
    if (walk->found[node])
        return walk->found[node] == *slot ? NULL : "a node exists twice";

    walk->found[node] = *slot;
    problem = check_data(*slot, walk->plan->stamp + (uint64_t)node);
    for (int i = 0; i < NODE_REFERENCES && !problem; i++)
        problem = check_node(walk, &(*slot)->slots[i], graph_edge(walk->plan, node, i));
    return problem;
}

static const char *check_graph(const struct heap *heap, struct object *const *slot,
                               struct model_graph *graph)
{
    if (!graph)
        return *slot ? "a slot should be empty" : NULL;
    struct walk walk = {.heap = heap, .plan = &graph->plan};
    int entries = graph_entries(&graph->plan);
    const struct object *head = *slot;
    const char *problem = check_object(heap, slot, 1 + (uint32_t)entries, 0);
    if (problem)
        return problem;
    if (graph->found_at)
        return graph->found_at == head ? NULL : "a shared graph exists twice";

    graph->found_at = head;
    problem = check_object(heap, &head->slots[0], 0, graph->leaf.words);
    if (!problem)
        problem = check_data(head->slots[0], graph->leaf.stamp);
    for (int i = 0; i < entries && !problem; i++)
        problem = check_node(&walk, &head->slots[1 + i], i);
    return problem;
}

const char *verify(const struct mutator *mutator, struct model *model)
{
    uint32_t slots = model->recipe.slots;

    if (mutator->steps_done == 0 && !*mutator_table(mutator))
        return NULL;
    const char *problem = check_object(mutator->heap, mutator_table(mutator), slots / 2, 0);
    model_advance(model, mutator->steps_done);
    for (uint32_t i = 0; i < slots; i++)
        if (model->slots[i])
            model->slots[i]->found_at = NULL;
    for (uint32_t i = 0; i < slots && !problem; i++)
        problem = check_graph(mutator->heap, mutator_slot(mutator, i), model->slots[i]);
    return problem;
}
