/* One GC thread's copying: its buffers, and the slots that it has yet to update. */
#pragma once

#include "plugins/gc-scavenger/collector/deque.h"
#include "plugins/gc-scavenger/collector/heap.h"

struct copier {
    struct heap *heap;
    int home;
    struct buffer survivor_buffer;
    struct buffer old_buffer;
    bool is_survivor_full;
    int64_t bytes_copied;
    int64_t bytes_promoted;

    struct object ***overflow; /* What the deque had no room for. */
    size_t overflow_count;
    size_t overflow_capacity;
    struct deque deque;
};

/* Updates each slot, and copies what it reaches but for the parts that are stolen meanwhile. */
void copier_trace(struct copier *copier, struct object **slots, size_t count);
void copier_trace_stolen(struct copier *copier, struct object **slot);

/* The same for the slots on dirty cards, in every `stripes`-th stripe of the first `cards`. */
void copier_trace_cards(struct copier *copier, size_t cards, int stripe, int stripes);

/* The coordinator's, once the work is done. */
void copier_retire_buffers(struct copier *copier);
