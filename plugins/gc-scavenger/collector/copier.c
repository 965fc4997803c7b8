#include "plugins/gc-scavenger/collector/copier.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* HotSpot's defaults. */
enum {
    SURVIVOR_BUFFER_BYTES = 32768,
    OLD_BUFFER_BYTES = 8192,
    STRIPE_CARDS = 128,
};

static bool has_survivor_room(struct copier *copier, size_t bytes)
{
    if (buffer_room(&copier->survivor_buffer) >= bytes)
        return true;
    copier->is_survivor_full =
        copier->is_survivor_full || !space_take(&copier->heap->to, copier->home, bytes,
                                                SURVIVOR_BUFFER_BYTES, &copier->survivor_buffer);
    return !copier->is_survivor_full;
}

static void make_old_room(struct copier *copier, size_t bytes)
{
    if (buffer_room(&copier->old_buffer) >= bytes)
        return;
    heap_retire_old_buffer(copier->heap, &copier->old_buffer);
    if (space_take(&copier->heap->old, 0, bytes, OLD_BUFFER_BYTES, &copier->old_buffer))
        return;
    /* Several threads may get here at once. The first one speaks. */
    static pthread_mutex_t last_word = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&last_word);
    warnx("the old space is full, and nothing collects it; raise params.old, or lower params.live "
          "or params.allocate");
    _Exit(EXIT_FAILURE);
}

static void push_overflow(struct copier *copier, struct object **slot)
{
    if (copier->overflow_count == copier->overflow_capacity) {
        copier->overflow_capacity = MAX(2 * copier->overflow_capacity, DEQUE_CAPACITY);
        copier->overflow = reallocarray(copier->overflow, copier->overflow_capacity, sizeof slot);
        if (!copier->overflow)
            errx(EXIT_FAILURE, "out of memory");
    }
    copier->overflow[copier->overflow_count++] = slot;
}

static inline struct object *forwardee_in(uintptr_t mark)
{
    return (struct object *)(mark - MARK_FORWARDED); /* NOLINT(performance-no-int-to-ptr) */
}

static inline void push_slots(struct copier *copier, struct object **first, struct object **end)
{
    for (struct object **slot = end; slot-- > first;) {
        if (!heap_is_young(copier->heap, *slot))
            continue;
        uintptr_t mark = atomic_load_explicit(&(*slot)->mark, memory_order_acquire);
        if (mark & MARK_FORWARDED)
            heap_store(copier->heap, slot, forwardee_in(mark));
        else if (!deque_push(&copier->deque, slot))
            push_overflow(copier, slot);
    }
}

/* Threads that race for an object each copy it, and all but the first to forward it undo that. */
static inline struct object *evacuate(struct copier *copier, struct object *object)
{
    uintptr_t mark = atomic_load_explicit(&object->mark, memory_order_acquire);

    if (mark & MARK_FORWARDED)
        return forwardee_in(mark);
    size_t bytes = object_bytes(object);
    bool is_promoted = (mark & MARK_SURVIVED) || !has_survivor_room(copier, bytes);
    if (is_promoted)
        make_old_room(copier, bytes);
    struct buffer *buffer = is_promoted ? &copier->old_buffer : &copier->survivor_buffer;
    struct object *copy = buffer_allocate(buffer, bytes);

    copy->words = object->words;
    copy->references = object->references;
    atomic_init(&copy->mark, MARK_SURVIVED);
    memcpy(copy->slots, object->slots, bytes - sizeof *object);
    if (!atomic_compare_exchange_strong_explicit(&object->mark, &mark,
                                                 (uintptr_t)copy + MARK_FORWARDED,
                                                 memory_order_acq_rel, memory_order_acquire)) {
        buffer->top -= bytes;
        return forwardee_in(mark);
    }
    copier->bytes_copied += (int64_t)bytes;
    if (is_promoted) {
        copier->bytes_promoted += (int64_t)bytes;
        heap_record_old(copier->heap, copy);
    }
    push_slots(copier, copy->slots, copy->slots + copy->references);
    return copy;
}

/* The overflow goes first, since nobody else can take it. */
static void drain(struct copier *copier)
{
    struct object **slot;

    while ((slot = copier->overflow_count ? copier->overflow[--copier->overflow_count]
                                          : deque_pop(&copier->deque)))
        heap_store(copier->heap, slot, evacuate(copier, *slot));
}

void copier_trace(struct copier *copier, struct object **slots, size_t count)
{
    push_slots(copier, slots, slots + count);
    drain(copier);
}

void copier_trace_stolen(struct copier *copier, struct object **slot)
{
    heap_store(copier->heap, slot, evacuate(copier, *slot));
    drain(copier);
}

/* Buffers are whole cards, so nothing is promoted into a card that is being scanned. */
static void push_card(struct copier *copier, size_t card)
{
    struct heap *heap = copier->heap;
    struct object **first = (struct object **)(heap->old.start + card * CARD_BYTES);
    struct object **end = first + CARD_BYTES / WORD_BYTES;

    atomic_store_explicit(&heap->dirty_cards[card], false, memory_order_relaxed);
    for (struct object *object = heap->first_objects[card]; (void *)object < (void *)end;
         object = (struct object *)((char *)object + object_bytes(object))) {
        struct object **slots = object->slots;
        push_slots(copier, MAX(slots, first), MIN(slots + object->references, end));
    }
}

void copier_trace_cards(struct copier *copier, size_t cards, int stripe, int stripes)
{
    for (size_t start = (size_t)stripe * STRIPE_CARDS; start < cards;
         start += (size_t)stripes * STRIPE_CARDS) {
        for (size_t card = start; card < MIN(start + STRIPE_CARDS, cards); card++)
            if (atomic_load_explicit(&copier->heap->dirty_cards[card], memory_order_relaxed))
                push_card(copier, card);
        drain(copier);
    }
}

void copier_retire_buffers(struct copier *copier)
{
    copier->survivor_buffer = (struct buffer){0};
    copier->is_survivor_full = false;
    heap_retire_old_buffer(copier->heap, &copier->old_buffer);
}
