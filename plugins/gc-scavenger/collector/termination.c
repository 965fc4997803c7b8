#include "plugins/gc-scavenger/collector/termination.h"

static uint32_t collection_in(uint64_t phase)
{
    return (uint32_t)(phase >> 32);
}

static uint32_t claims_in(uint64_t phase)
{
    return (uint32_t)phase;
}

static bool is_running(uint64_t phase, uint32_t collection)
{
    return collection_in(phase) == collection && claims_in(phase) > 0;
}

bool termination_open(struct termination *termination, uint32_t collection, int root_tasks,
                      int steal_tasks)
{
    bool has_barrier = termination->kind == TERMINATION_BARRIER;
    int claims = root_tasks + (has_barrier ? steal_tasks : 0);

    termination->unfinished_tasks = root_tasks + steal_tasks;
    atomic_store_explicit(&termination->phase, (uint64_t)collection << 32 | (uint32_t)claims,
                          memory_order_release);
    return has_barrier;
}

static bool has_finished(const struct termination *termination, uint32_t collection)
{
    return atomic_load_explicit(&termination->finished_collection, memory_order_acquire) ==
           collection;
}

void termination_await(struct termination *termination, uint32_t collection)
{
    if (termination->kind == TERMINATION_LAST_OUT) {
        while (!has_finished(termination, collection))
            futex_wait(&termination->finished_collection, collection - 1);
        return;
    }
    monitor_enter(&termination->finished);
    while (!has_finished(termination, collection))
        monitor_wait(&termination->finished);
    monitor_exit(&termination->finished);
}

bool termination_join(struct termination *termination, uint32_t collection)
{
    return termination->kind == TERMINATION_BARRIER || termination_claim(termination, collection);
}

bool termination_claim(struct termination *termination, uint32_t collection)
{
    uint64_t phase = atomic_load_explicit(&termination->phase, memory_order_relaxed);

    while (is_running(phase, collection))
        if (atomic_compare_exchange_weak_explicit(&termination->phase, &phase, phase + 1,
                                                  memory_order_acquire, memory_order_relaxed))
            return true;
    return false;
}

/* Each offer releases its thread's work, and the last acquires it all for the coordinator. */
void termination_offer(struct termination *termination)
{
    uint64_t phase = atomic_fetch_sub_explicit(&termination->phase, 1, memory_order_acq_rel);

    if (termination->kind != TERMINATION_LAST_OUT || claims_in(phase) > 1)
        return;
    atomic_store_explicit(&termination->finished_collection, collection_in(phase),
                          memory_order_release);
    futex_wake(&termination->finished_collection, 1);
}

bool termination_is_reached(const struct termination *termination, uint32_t collection)
{
    return !is_running(atomic_load_explicit(&termination->phase, memory_order_relaxed), collection);
}

void termination_note_completion(struct termination *termination)
{
    if (termination->kind != TERMINATION_BARRIER)
        return;
    monitor_enter(&termination->idle);
    if (--termination->unfinished_tasks == 0)
        monitor_notify_all(&termination->idle);
    monitor_exit(&termination->idle);
}

void termination_run_final_task(struct termination *termination, uint32_t collection)
{
    monitor_enter(&termination->idle);
    while (termination->unfinished_tasks > 0)
        monitor_wait(&termination->idle);
    monitor_exit(&termination->idle);

    monitor_enter(&termination->finished);
    atomic_store_explicit(&termination->finished_collection, collection, memory_order_release);
    monitor_notify_all(&termination->finished);
    monitor_exit(&termination->finished);
}
