#include "plugins/gc-scavenger/collector/gang.h"

#include "plugins/gc-scavenger/collector/copier.h"
#include "plugins/gc-scavenger/collector/queue.h"
#include "plugins/gc-scavenger/collector/random.h"
#include "plugins/gc-scavenger/collector/termination.h"

#include <sched.h>
#include <stdlib.h>

/* The stealing loop's policy, which no option changes. */
enum {
    STEAL_ATTEMPTS_PER_THREAD = 2,
    SPINS_PER_LOOK = 16,
    LOOKS_PER_YIELD = 10,
};

struct worker {
    struct gang *gang;
    pthread_t thread;
    uint64_t random;
    int64_t steals;
    int64_t termination_nanos;
    struct copier copier;
};

struct gang {
    struct heap *heap;
    const struct stack *stacks;
    int stack_count;
    struct worker *workers;
    int worker_count;
    pthread_barrier_t settled;
    uint32_t collection;
    size_t cards; /* Those in use as the collection began. */
    struct queue queue;
    struct termination termination;
};

static struct deque *random_deque(struct worker *worker)
{
    struct gang *gang = worker->gang;

    return &gang->workers[random_below(&worker->random, (uint32_t)gang->worker_count)].copier.deque;
}

static struct object **steal(struct worker *worker)
{
    for (int i = 0; i < STEAL_ATTEMPTS_PER_THREAD * worker->gang->worker_count; i++) {
        struct deque *first = random_deque(worker);
        struct deque *second = random_deque(worker);
        struct object **slot = deque_steal(deque_size(first) > deque_size(second) ? first : second);
        if (slot)
            return slot;
    }
    return NULL;
}

static bool sees_work(const struct gang *gang)
{
    for (int i = 0; i < gang->worker_count; i++)
        if (deque_size(&gang->workers[i].copier.deque) > 0)
            return true;
    return false;
}

/* True, with a new claim, if work turns up before every thread has run out of it. */
static bool await_work(struct gang *gang, uint32_t collection)
{
    for (unsigned look = 1; !termination_is_reached(&gang->termination, collection); look++) {
        if (sees_work(gang))
            return termination_claim(&gang->termination, collection);
        for (int spin = 0; spin < SPINS_PER_LOOK; spin++)
            spin_once();
        if (look % LOOKS_PER_YIELD == 0)
            sched_yield();
    }
    return false;
}

static void run_steal_task(struct worker *worker, uint32_t collection)
{
    struct gang *gang = worker->gang;

    for (bool has_claim = termination_join(&gang->termination, collection); has_claim;) {
        for (struct object **slot; (slot = steal(worker)); worker->steals++)
            copier_trace_stolen(&worker->copier, slot);
        int64_t offered_nanos = now_nanos();
        termination_offer(&gang->termination);
        has_claim = await_work(gang, collection);
        worker->termination_nanos += now_nanos() - offered_nanos;
    }
}

static void run_root_task(struct worker *worker, struct task task)
{
    struct gang *gang = worker->gang;

    if (task.kind == TASK_CARDS)
        copier_trace_cards(&worker->copier, gang->cards, task.index, gang->worker_count);
    else
        copier_trace(&worker->copier, gang->stacks[task.index].slots,
                     gang->stacks[task.index].count);
    termination_offer(&gang->termination);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct gang *gang = worker->gang;

    worker->copier.home =
        placement_settle_thread(&gang->heap->placement, (int)(worker - gang->workers));
    pthread_barrier_wait(&gang->settled);
    for (struct task task; (task = queue_take(&gang->queue)).kind != TASK_STOP;) {
        if (task.kind == TASK_FINAL) {
            termination_run_final_task(&gang->termination, task.collection);
            continue;
        }
        if (task.kind == TASK_STEAL)
            run_steal_task(worker, task.collection);
        else
            run_root_task(worker, task);
        termination_note_completion(&gang->termination);
    }
    return NULL;
}

struct gang *gang_start(const struct settings *settings, struct heap *heap,
                        const struct stack *stacks)
{
    struct gang *gang = allocate_array(1, sizeof *gang);

    gang->heap = heap;
    gang->stacks = stacks;
    gang->stack_count = settings->mutators;
    gang->worker_count = settings->gc_threads;
    gang->workers = allocate_array((size_t)gang->worker_count, sizeof *gang->workers);
    gang->queue.kind = settings->queue;
    gang->termination.kind = settings->termination;
    pthread_barrier_init(&gang->settled, NULL, (unsigned)gang->worker_count + 1);
    for (int i = 0; i < gang->worker_count; i++) {
        struct worker *worker = &gang->workers[i];
        worker->gang = gang;
        worker->random = (uint64_t)i;
        worker->copier.heap = heap;
        worker->thread = start_thread("gc", work, worker);
    }
    pthread_barrier_wait(&gang->settled);
    return gang;
}

static int list_tasks(const struct gang *gang, struct task *tasks, enum task_kind kind, int count)
{
    for (int i = 0; i < count; i++)
        tasks[i] = (struct task){gang->collection, (uint16_t)kind, (uint16_t)i};
    return count;
}

void gang_collect(struct gang *gang)
{
    struct task tasks[TASKS_MAX];

    gang->collection++;
    gang->cards = heap_used_cards(gang->heap);
    int roots = list_tasks(gang, tasks, TASK_CARDS, gang->worker_count);
    roots += list_tasks(gang, tasks + roots, TASK_STACK, gang->stack_count);
    int count = roots + list_tasks(gang, tasks + roots, TASK_STEAL, gang->worker_count);
    if (termination_open(&gang->termination, gang->collection, roots, gang->worker_count))
        count += list_tasks(gang, tasks + count, TASK_FINAL, 1);

    queue_add(&gang->queue, tasks, count);
    termination_await(&gang->termination, gang->collection);
    for (int i = 0; i < gang->worker_count; i++)
        copier_retire_buffers(&gang->workers[i].copier);
    heap_flip(gang->heap);
}

struct gang_usage gang_stop(struct gang *gang)
{
    struct task tasks[TASKS_MAX];
    struct gang_usage usage = {0};

    queue_add(&gang->queue, tasks, list_tasks(gang, tasks, TASK_STOP, gang->worker_count));
    for (int i = 0; i < gang->worker_count; i++) {
        struct worker *worker = &gang->workers[i];
        pthread_join(worker->thread, NULL);
        usage.bytes_copied += worker->copier.bytes_copied;
        usage.bytes_promoted += worker->copier.bytes_promoted;
        usage.steals += worker->steals;
        usage.termination_nanos += worker->termination_nanos;
        free(worker->copier.overflow);
    }
    monitor_add_usage(&gang->queue.monitor, &usage.locks);
    monitor_add_usage(&gang->termination.idle, &usage.locks);
    monitor_add_usage(&gang->termination.finished, &usage.locks);
    pthread_barrier_destroy(&gang->settled);
    free(gang->workers);
    free(gang);
    return usage;
}
