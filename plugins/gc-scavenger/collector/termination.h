/*
 * The `termination` option: how the parallel phase ends.
 *
 * A task holds a claim while it may have work, and the work is done once no claim is left. Behind
 * a barrier, every steal task starts out with one, so each thread has to turn up. With last-out, a
 * thread takes its claim as it arrives, and is turned away if its collection is over.
 */
#pragma once

#include "plugins/gc-scavenger/collector/monitor.h"
#include "plugins/gc-scavenger/collector/settings.h"

struct termination {
    OWN_CACHE_LINE _Atomic uint64_t phase; /* The collection's number, above the count of claims. */
    OWN_CACHE_LINE _Atomic uint32_t finished_collection;
    enum termination_kind kind;

    int unfinished_tasks;
    struct monitor idle;     /* The final task waits here. It guards `unfinished_tasks`. */
    struct monitor finished; /* The coordinator waits here. */
};

/* The coordinator's. Opening returns whether the queue needs a final task. */
bool termination_open(struct termination *termination, uint32_t collection, int root_tasks,
                      int steal_tasks);
void termination_await(struct termination *termination, uint32_t collection);

/* A steal task's first claim, and a later one. False if the collection's work is done. */
bool termination_join(struct termination *termination, uint32_t collection);
bool termination_claim(struct termination *termination, uint32_t collection);

/* Gives up a claim. The caller's deque must be empty. */
void termination_offer(struct termination *termination);
bool termination_is_reached(const struct termination *termination, uint32_t collection);

/* After each root or steal task. */
void termination_note_completion(struct termination *termination);
void termination_run_final_task(struct termination *termination, uint32_t collection);
