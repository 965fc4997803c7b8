#include "plugins/gc-scavenger/collector/mutator.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUFFERS_PER_COLLECTION = 50, /* What HotSpot aims at for each thread. */
};

void mutator_init(struct mutator *mutator, const struct settings *settings, int number,
                  struct heap *heap, struct safepoint *safepoint)
{
    *mutator = (struct mutator){
        .heap = heap,
        .safepoint = safepoint,
        .number = number,
        .recipe = recipe_for(settings, number),
        .buffer_bytes =
            (size_t)(settings->eden_bytes / settings->mutators / BUFFERS_PER_COLLECTION),
    };
    mutator->stack.count = mutator->recipe.slots / 2 + 1;
    mutator->stack.slots = allocate_array(mutator->stack.count, sizeof(struct object *));
}

static size_t bytes_for(size_t references, size_t data_words)
{
    return (HEADER_WORDS + references + data_words) * WORD_BYTES;
}

static size_t step_bytes(const struct step *step)
{
    size_t bytes = bytes_for(0, step->garbage_words) + bytes_for(0, step->leaf.words);

    if (step->action != ACTION_BUILD)
        return bytes;
    return bytes + bytes_for(1 + (size_t)graph_entries(&step->graph), 0) +
           (size_t)step->graph.nodes * bytes_for(NODE_REFERENCES, 1);
}

/* The only place where objects can move, so a step may keep references in C variables. */
static void reserve(struct mutator *mutator, size_t bytes)
{
    struct space *eden = &mutator->heap->eden;

    if (bytes > eden->fragment_bytes)
        errx(EXIT_FAILURE, "%zu bytes do not fit in eden at once; raise params.eden", bytes);
    while (safepoint_is_requested(mutator->safepoint) ||
           (buffer_room(&mutator->buffer) < bytes &&
            !space_take(eden, mutator->home, bytes, mutator->buffer_bytes, &mutator->buffer))) {
        mutator->buffer = (struct buffer){0};
        safepoint_halt(mutator->safepoint);
    }
}

static inline struct object *allocate(struct mutator *mutator, uint32_t references,
                                      uint32_t data_words)
{
    size_t bytes = bytes_for(references, data_words);
    struct object *object = memset(buffer_allocate(&mutator->buffer, bytes), 0, bytes);

    object->words = (uint32_t)(bytes / WORD_BYTES);
    object->references = references;
    return object;
}

static struct object *build_leaf(struct mutator *mutator, const struct leaf_plan *plan)
{
    struct object *leaf = allocate(mutator, 0, plan->words);

    for (uint32_t i = 0; i < plan->words; i++)
        object_data(leaf)[i] = plan->stamp + i;
    return leaf;
}

/* Stores into an object that was just allocated need no barrier. */
static struct object *build_graph(struct mutator *mutator, const struct step *step)
{
    const struct graph_plan *plan = &step->graph;
    int entries = graph_entries(plan);
    struct object *head = allocate(mutator, 1 + (uint32_t)entries, 0);
    struct object *nodes[GRAPH_NODES_MAX];

    head->slots[0] = build_leaf(mutator, &step->leaf);
    for (int i = 0; i < plan->nodes; i++) {
        nodes[i] = allocate(mutator, NODE_REFERENCES, 1);
        *object_data(nodes[i]) = plan->stamp + (uint64_t)i;
        if (i < entries)
            head->slots[1 + i] = nodes[i];
    }
    for (int i = 0; i < plan->nodes; i++)
        for (int reference = 0; reference < NODE_REFERENCES; reference++) {
            int target = graph_edge(plan, i, reference);
            nodes[i]->slots[reference] = target == NO_NODE ? NULL : nodes[target];
        }
    return head;
}

static void take_step(struct mutator *mutator, const struct step *step)
{
    reserve(mutator, step_bytes(step));
    struct object **slot = mutator_slot(mutator, step->slot);

    allocate(mutator, 0, step->garbage_words);
    if (step->action == ACTION_BUILD)
        heap_store(mutator->heap, slot, build_graph(mutator, step));
    else if (step->action == ACTION_SHARE)
        heap_store(mutator->heap, slot, *mutator_slot(mutator, step->other_slot));
    else if (*slot)
        heap_store(mutator->heap, &(*slot)->slots[0], build_leaf(mutator, &step->leaf));
}

void *mutator_run(void *argument)
{
    struct mutator *mutator = argument;

    mutator->home = placement_settle_thread(&mutator->heap->placement, mutator->number);
    reserve(mutator, bytes_for(mutator->recipe.slots / 2, 0));
    *mutator_table(mutator) = allocate(mutator, mutator->recipe.slots / 2, 0);
    for (; mutator->steps_done < mutator->recipe.steps; mutator->steps_done++) {
        struct step step = recipe_next(&mutator->recipe);
        take_step(mutator, &step);
    }
    safepoint_finish(mutator->safepoint);
    return NULL;
}
