#include "plugins/gc-scavenger/collector/queue.h"

#include <limits.h>

static void append(struct queue *queue, const struct task *tasks, int count)
{
    uint32_t tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);

    for (int i = 0; i < count; i++)
        atomic_store_explicit(&queue->tasks[tail++ % QUEUE_CAPACITY], tasks[i],
                              memory_order_relaxed);
    atomic_store_explicit(&queue->tail, tail, memory_order_release);
}

static struct task task_at(const struct queue *queue, uint32_t position)
{
    return atomic_load_explicit(&queue->tasks[position % QUEUE_CAPACITY], memory_order_relaxed);
}

static void add_locked(struct queue *queue, const struct task *tasks, int count)
{
    monitor_enter(&queue->monitor);
    append(queue, tasks, count);
    monitor_notify_all(&queue->monitor);
    monitor_exit(&queue->monitor);
}

static struct task take_locked(struct queue *queue)
{
    uint32_t head;

    monitor_enter(&queue->monitor);
    while ((head = atomic_load_explicit(&queue->head, memory_order_relaxed)) ==
           atomic_load_explicit(&queue->tail, memory_order_relaxed))
        monitor_wait(&queue->monitor);
    struct task task = task_at(queue, head);
    atomic_store_explicit(&queue->head, head + 1, memory_order_relaxed);
    monitor_exit(&queue->monitor);
    return task;
}

static void add_lock_free(struct queue *queue, const struct task *tasks, int count)
{
    append(queue, tasks, count);
    futex_wake(&queue->tail, INT_MAX);
}

/* `head` passes from taker to taker by release and acquire, so none sees a tail behind it. */
static struct task take_lock_free(struct queue *queue)
{
    for (;;) {
        uint32_t head = atomic_load_explicit(&queue->head, memory_order_acquire);
        if (head == atomic_load_explicit(&queue->tail, memory_order_acquire)) {
            futex_wait(&queue->tail, head);
            continue;
        }
        struct task task = task_at(queue, head);
        if (atomic_compare_exchange_weak_explicit(&queue->head, &head, head + 1,
                                                  memory_order_acq_rel, memory_order_relaxed))
            return task;
    }
}

void queue_add(struct queue *queue, const struct task *tasks, int count)
{
    (queue->kind == QUEUE_LOCKED ? add_locked : add_lock_free)(queue, tasks, count);
}

struct task queue_take(struct queue *queue)
{
    return queue->kind == QUEUE_LOCKED ? take_locked(queue) : take_lock_free(queue);
}
