/*
 * A work-stealing deque of fixed size, after Chase and Lev (SPAA 2005). Its owner pushes and pops
 * at the bottom, and any thread steals from the top.
 *
 * A pop stores `bottom` and then loads `top`; a thief loads `top` and then `bottom`. Were either
 * pair reordered, both could take the same entry, so all four are sequentially consistent.
 */
#pragma once

#include "plugins/gc-scavenger/collector/object.h"

enum {
    DEQUE_CAPACITY = 4096
};

struct deque {
    OWN_CACHE_LINE _Atomic int64_t top;
    OWN_CACHE_LINE _Atomic int64_t bottom;
    _Atomic(struct object **) entries[DEQUE_CAPACITY];
};

static inline _Atomic(struct object **) *deque_entry(struct deque *deque, int64_t position)
{
    return &deque->entries[(uint64_t)position % DEQUE_CAPACITY];
}

/* Only a hint, and negative during a pop. */
static inline int64_t deque_size(const struct deque *deque)
{
    return atomic_load_explicit(&deque->bottom, memory_order_relaxed) -
           atomic_load_explicit(&deque->top, memory_order_relaxed);
}

/* False if it is full. The release hands a thief the object that holds the slot. */
static inline bool deque_push(struct deque *deque, struct object **slot)
{
    int64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_relaxed);

    if (bottom - atomic_load_explicit(&deque->top, memory_order_acquire) >= DEQUE_CAPACITY)
        return false;
    atomic_store_explicit(deque_entry(deque, bottom), slot, memory_order_relaxed);
    atomic_store_explicit(&deque->bottom, bottom + 1, memory_order_release);
    return true;
}

/* NULL if it is empty. */
static inline struct object **deque_pop(struct deque *deque)
{
    if (deque_size(deque) <= 0)
        return NULL;
    int64_t last = atomic_load_explicit(&deque->bottom, memory_order_relaxed) - 1;
    atomic_store(&deque->bottom, last);
    int64_t top = atomic_load(&deque->top);
    struct object **slot = atomic_load_explicit(deque_entry(deque, last), memory_order_relaxed);

    if (top < last)
        return slot;
    bool has_beaten_thieves =
        top == last && atomic_compare_exchange_strong(&deque->top, &top, top + 1);
    atomic_store_explicit(&deque->bottom, last + 1, memory_order_release);
    return has_beaten_thieves ? slot : NULL;
}

/* NULL if it is empty, or if another thread was quicker. */
static inline struct object **deque_steal(struct deque *deque)
{
    int64_t top = atomic_load(&deque->top);

    if (top >= atomic_load(&deque->bottom))
        return NULL;
    struct object **slot = atomic_load_explicit(deque_entry(deque, top), memory_order_relaxed);
    return atomic_compare_exchange_strong(&deque->top, &top, top + 1) ? slot : NULL;
}
