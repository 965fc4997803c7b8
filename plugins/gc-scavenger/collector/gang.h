/* The GC threads, and a collection as the coordinator hands it to them. */
#pragma once

#include "plugins/gc-scavenger/collector/heap.h"
#include "plugins/gc-scavenger/collector/monitor.h"

/* References from outside the heap. */
struct stack {
    struct object **slots;
    size_t count;
};

/* Summed over all threads and collections. */
struct gang_usage {
    int64_t bytes_copied;
    int64_t bytes_promoted;
    int64_t steals;
    int64_t termination_nanos;
    struct lock_usage locks;
};

/* It borrows one stack for each mutator. */
struct gang *gang_start(const struct settings *settings, struct heap *heap,
                        const struct stack *stacks);

/* The mutators must be stopped. Afterwards eden is empty. */
void gang_collect(struct gang *gang);

/* Ends the threads, and frees the gang. */
struct gang_usage gang_stop(struct gang *gang);
