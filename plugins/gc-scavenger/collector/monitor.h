/*
 * A lock with a wait set, which counts how its threads wait. As in HotSpot, a notice moves the
 * waiters to the lock's own queue, so they wake one by one and none wakes to find it taken.
 */
#pragma once

#include "plugins/gc-scavenger/collector/system.h"

struct lock_usage {
    int64_t waits; /* Times that a thread queued for the lock, on entry or after a notice. */
    int64_t wait_nanos;
};

/* Zeroed, it is free. */
struct monitor {
    OWN_CACHE_LINE _Atomic uint32_t lock;
    _Atomic uint32_t notices;
    struct waiter *waiters;
    struct lock_usage usage;
};

void monitor_enter(struct monitor *monitor);
void monitor_exit(struct monitor *monitor);

/* Both need the lock. */
void monitor_wait(struct monitor *monitor);
void monitor_notify_all(struct monitor *monitor);

void monitor_add_usage(const struct monitor *monitor, struct lock_usage *sum);
