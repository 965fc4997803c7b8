/* Stops the world: mutators halt between two steps, and the coordinator waits until all have. */
#pragma once

#include "plugins/gc-scavenger/collector/system.h"

struct safepoint {
    OWN_CACHE_LINE _Atomic bool is_requested;
    pthread_mutex_t mutex;
    pthread_cond_t all_halted;
    pthread_cond_t resumed;
    int unfinished;
    int running;
    uint64_t resumptions;
};

void safepoint_init(struct safepoint *safepoint, int mutators);

static inline bool safepoint_is_requested(const struct safepoint *safepoint)
{
    return atomic_load_explicit(&safepoint->is_requested, memory_order_relaxed);
}

/* A mutator's. Halting asks for a collection, and returns after it. */
void safepoint_halt(struct safepoint *safepoint);
void safepoint_finish(struct safepoint *safepoint);

/* The coordinator's. False once every mutator has finished. */
bool safepoint_await(struct safepoint *safepoint);
void safepoint_resume(struct safepoint *safepoint);
