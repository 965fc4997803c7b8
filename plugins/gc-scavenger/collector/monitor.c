#include "plugins/gc-scavenger/collector/monitor.h"

enum {
    FREE,
    HELD,
    CONTENDED,
};

struct waiter {
    struct waiter *next;
    int64_t notified_nanos;
};

static void queue_for_lock(struct monitor *monitor)
{
    while (atomic_exchange_explicit(&monitor->lock, CONTENDED, memory_order_acquire) != FREE)
        futex_wait(&monitor->lock, CONTENDED);
}

static void count_wait(struct monitor *monitor, int64_t since_nanos)
{
    monitor->usage.waits++;
    monitor->usage.wait_nanos += now_nanos() - since_nanos;
}

void monitor_enter(struct monitor *monitor)
{
    uint32_t expected = FREE;

    if (atomic_compare_exchange_strong_explicit(&monitor->lock, &expected, HELD,
                                                memory_order_acquire, memory_order_relaxed))
        return;
    int64_t since_nanos = now_nanos();
    queue_for_lock(monitor);
    count_wait(monitor, since_nanos);
}

void monitor_exit(struct monitor *monitor)
{
    if (atomic_exchange_explicit(&monitor->lock, FREE, memory_order_release) == CONTENDED)
        futex_wake(&monitor->lock, 1);
}

void monitor_wait(struct monitor *monitor)
{
    struct waiter self = {.next = monitor->waiters};
    uint32_t notices = atomic_load_explicit(&monitor->notices, memory_order_relaxed);

    monitor->waiters = &self;
    while (!self.notified_nanos) {
        monitor_exit(monitor);
        futex_wait(&monitor->notices, notices);
        queue_for_lock(monitor);
    }
    count_wait(monitor, self.notified_nanos);
}

void monitor_notify_all(struct monitor *monitor)
{
    if (!monitor->waiters)
        return;
    for (int64_t now = now_nanos(); monitor->waiters; monitor->waiters = monitor->waiters->next)
        monitor->waiters->notified_nanos = now;
    atomic_fetch_add_explicit(&monitor->notices, 1, memory_order_relaxed);
    atomic_store_explicit(&monitor->lock, CONTENDED, memory_order_relaxed);
    futex_move_all(&monitor->notices, &monitor->lock);
}

void monitor_add_usage(const struct monitor *monitor, struct lock_usage *sum)
{
    sum->waits += monitor->usage.waits;
    sum->wait_nanos += monitor->usage.wait_nanos;
}
