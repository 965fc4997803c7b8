#include "plugins/gc-scavenger/collector/safepoint.h"

void safepoint_init(struct safepoint *safepoint, int mutators)
{
    *safepoint = (struct safepoint){
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .all_halted = PTHREAD_COND_INITIALIZER,
        .resumed = PTHREAD_COND_INITIALIZER,
        .unfinished = mutators,
        .running = mutators,
    };
}

static void stop_running(struct safepoint *safepoint)
{
    if (--safepoint->running == 0)
        pthread_cond_signal(&safepoint->all_halted);
}

void safepoint_halt(struct safepoint *safepoint)
{
    pthread_mutex_lock(&safepoint->mutex);
    atomic_store_explicit(&safepoint->is_requested, true, memory_order_relaxed);
    stop_running(safepoint);
    for (uint64_t seen = safepoint->resumptions; seen == safepoint->resumptions;)
        pthread_cond_wait(&safepoint->resumed, &safepoint->mutex);
    pthread_mutex_unlock(&safepoint->mutex);
}

void safepoint_finish(struct safepoint *safepoint)
{
    pthread_mutex_lock(&safepoint->mutex);
    safepoint->unfinished--;
    stop_running(safepoint);
    pthread_mutex_unlock(&safepoint->mutex);
}

bool safepoint_await(struct safepoint *safepoint)
{
    pthread_mutex_lock(&safepoint->mutex);
    while (safepoint->running > 0)
        pthread_cond_wait(&safepoint->all_halted, &safepoint->mutex);
    bool has_mutators = safepoint->unfinished > 0;
    pthread_mutex_unlock(&safepoint->mutex);
    return has_mutators;
}

void safepoint_resume(struct safepoint *safepoint)
{
    pthread_mutex_lock(&safepoint->mutex);
    atomic_store_explicit(&safepoint->is_requested, false, memory_order_relaxed);
    safepoint->running = safepoint->unfinished;
    safepoint->resumptions++;
    pthread_mutex_unlock(&safepoint->mutex);
    pthread_cond_broadcast(&safepoint->resumed);
}
