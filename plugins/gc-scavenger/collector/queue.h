/* The `queue` option: how tasks get from the coordinator to the GC threads, first in, first out. */
#pragma once

#include "plugins/gc-scavenger/collector/monitor.h"
#include "plugins/gc-scavenger/collector/settings.h"

enum task_kind {
    TASK_CARDS, /* A root task: one stripe of the card table. */
    TASK_STACK, /* A root task: one mutator's stack. */
    TASK_STEAL,
    TASK_FINAL,
    TASK_STOP,
};

struct task {
    _Alignas(uint64_t) uint32_t collection;
    uint16_t kind;
    uint16_t index;
};

enum {
    TASKS_MAX = 2 * GC_THREADS_MAX + MUTATORS_MAX + 1, /* In one collection. */
    QUEUE_CAPACITY = 2048,
};

/* Steal tasks may be left over from the last collection, but from no earlier one. */
_Static_assert(QUEUE_CAPACITY >= TASKS_MAX + GC_THREADS_MAX, "the queue must never fill up");

struct queue {
    struct monitor monitor; /* If locked. */
    OWN_CACHE_LINE _Atomic uint32_t head;
    OWN_CACHE_LINE _Atomic uint32_t tail; /* If lock-free, idle threads park on it. */
    enum queue_kind kind;
    _Atomic struct task tasks[QUEUE_CAPACITY];
};

/* Only the coordinator adds. */
void queue_add(struct queue *queue, const struct task *tasks, int count);

/* Parks until there is a task. */
struct task queue_take(struct queue *queue);
