/* Eden, two survivor spaces and the old space, in one mapping, with the old space's card table. */
#pragma once

#include "plugins/gc-scavenger/collector/object.h"
#include "plugins/gc-scavenger/collector/placement.h"
#include "plugins/gc-scavenger/collector/space.h"

struct heap {
    char *start;
    size_t young_bytes;
    size_t old_bytes;
    struct space eden;
    struct space from; /* Holds the survivors of the last collection. */
    struct space to;
    struct space old;
    struct placement placement;

    /* Both have an entry for each card of the old space. */
    _Atomic bool *dirty_cards;
    struct object **first_objects; /* The object that covers the card's first byte. */
};

struct heap *heap_new(const struct settings *settings);
void heap_free(struct heap *heap);

/* False for NULL. */
static inline bool heap_is_young(const struct heap *heap, const void *address)
{
    return (uintptr_t)address - (uintptr_t)heap->start < heap->young_bytes;
}

static inline bool heap_is_old(const struct heap *heap, const void *address)
{
    return (uintptr_t)address - (uintptr_t)heap->old.start < heap->old_bytes;
}

static inline size_t heap_card_of(const struct heap *heap, const void *old_address)
{
    return (size_t)((const char *)old_address - heap->old.start) / CARD_BYTES;
}

/* The write barrier. Cards are read only in the next pause, so relaxed will do. */
static inline void heap_store(struct heap *heap, struct object **slot, struct object *object)
{
    *slot = object;
    if (heap_is_old(heap, slot) && heap_is_young(heap, object))
        atomic_store_explicit(&heap->dirty_cards[heap_card_of(heap, slot)], true,
                              memory_order_relaxed);
}

/* Lets a scan find an object of the old space from the cards that start inside it. */
static inline void heap_record_old(struct heap *heap, struct object *object)
{
    size_t last = heap_card_of(heap, (char *)object + object_bytes(object) - 1);

    for (size_t card = heap_card_of(heap, (char *)object + CARD_BYTES - 1); card <= last; card++)
        heap->first_objects[card] = object;
}

/* Fills what is left of a buffer in the old space, so that a scan can step over it. */
void heap_retire_old_buffer(struct heap *heap, struct buffer *buffer);

size_t heap_used_cards(const struct heap *heap);

/* Ends a collection: empties eden and swaps the survivor spaces. */
void heap_flip(struct heap *heap);
