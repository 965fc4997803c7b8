/* An application thread, which carries out its recipe in the heap. */
#pragma once

#include "plugins/gc-scavenger/collector/gang.h"
#include "plugins/gc-scavenger/collector/recipe.h"
#include "plugins/gc-scavenger/collector/safepoint.h"

struct mutator {
    OWN_CACHE_LINE struct heap *heap;
    struct safepoint *safepoint;
    int number;
    int home;
    struct recipe recipe;
    int64_t steps_done;
    struct buffer buffer;
    size_t buffer_bytes;
    /* The recipe's even slots, and then a table in the heap that has the odd ones. */
    struct stack stack;
};

void mutator_init(struct mutator *mutator, const struct settings *settings, int number,
                  struct heap *heap, struct safepoint *safepoint);

/* A thread's body. It takes a mutator. */
void *mutator_run(void *argument);

/* NULL until the first step. */
static inline struct object **mutator_table(const struct mutator *mutator)
{
    return &mutator->stack.slots[mutator->stack.count - 1];
}

static inline struct object **mutator_slot(const struct mutator *mutator, uint32_t slot)
{
    return slot % 2 ? &(*mutator_table(mutator))->slots[slot / 2] : &mutator->stack.slots[slot / 2];
}
