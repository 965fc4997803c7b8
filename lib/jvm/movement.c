#include "lib/jvm/movement.h"

#include "lib/jvm/frames.h"
#include "lib/text.h"

enum change {
    CHANGE_UNSEEN, /* The other dump is cut short, garbled or another JVM's. */
    CHANGE_NONE,
    CHANGE_ONLY_GC,
    CHANGE_UNCLEAR,
    CHANGE_ADDRESS,
    CHANGE_FRAMES,
    CHANGE_WAITERS,
    CHANGE_RELEASED,
    CHANGE_ARRIVED,
};

static const char *const change_names[] = {
    [CHANGE_NONE] = "none",         [CHANGE_ONLY_GC] = "only_gc", [CHANGE_UNCLEAR] = "unclear",
    [CHANGE_ADDRESS] = "address",   [CHANGE_FRAMES] = "frames",   [CHANGE_WAITERS] = "waiters",
    [CHANGE_RELEASED] = "released", [CHANGE_ARRIVED] = "arrived",
};

/* The holder as another dump shows it. */
struct sighting {
    enum change change;
    guint index;
    const struct fl_thread *holder;
    const struct fl_lock *lock; /* The innermost one whose address differs, in each dump. */
    const struct fl_lock *other_lock;
};

static bool is_still(enum change change)
{
    return change == CHANGE_NONE || change == CHANGE_ONLY_GC;
}

static bool used_no_cpu(const struct fl_thread *thread, const struct fl_thread *other)
{
    return thread->cpu_ms >= 0 && thread->cpu_ms == other->cpu_ms;
}

/* Synchronizers are listed in no fixed order, so one counts as changed only if it is gone. */
static struct sighting compare_addresses(const struct fl_thread *thread,
                                         const struct fl_thread *other)
{
    struct sighting sighting = {.change = CHANGE_ADDRESS, .holder = other};
    guint count = MIN(thread->held->len, other->held->len);

    for (guint i = 0; i < count; i++) {
        sighting.lock = fl_thread_held(thread, i);
        sighting.other_lock = fl_thread_held(other, i);
        if (sighting.lock->address != sighting.other_lock->address &&
            (sighting.lock->is_monitor || !fl_thread_find_held(other, sighting.lock->address)))
            return sighting;
    }
    sighting.lock = &thread->awaited;
    sighting.other_lock = &other->awaited;
    if (fl_lock_shown_address(&thread->awaited) != fl_lock_shown_address(&other->awaited))
        return sighting;
    return (struct sighting){.change = CHANGE_NONE, .holder = other};
}

/* A waiter cannot run, so if its addresses change while its frames do not, a collector did it. */
static bool shows_collection(const struct fl_queue *queue, const struct fl_dump *other_dump)
{
    for (guint i = 0; i < queue->waiters->len; i++) {
        const struct fl_thread *waiter = queue->waiters->pdata[i];
        const struct fl_thread *other = fl_dump_find(other_dump, waiter);
        if (other && (waiter->cpu_ms < 0 || used_no_cpu(waiter, other)) &&
            fl_frames_equal(waiter, other) && compare_addresses(waiter, other).lock)
            return true;
    }
    return false;
}

/* Nothing but the monitor itself ends a wait for it: no timeout, and no interrupt. */
static bool let_waiter_through(const struct fl_dump *earlier, const struct fl_dump *later,
                               const struct fl_lock *lock)
{
    for (guint i = 0; lock->is_monitor && i < earlier->threads->len; i++) {
        const struct fl_thread *waiter = earlier->threads->pdata[i];
        const struct fl_thread *other = fl_dump_find(later, waiter);
        if (waiter->awaited.address == lock->address && other && !other->is_garbled &&
            other->state && !fl_streq(other->state, "BLOCKED"))
            return true;
    }
    return false;
}

static bool share_a_thread(const struct fl_dump *dump, const struct fl_dump *other)
{
    for (guint i = 0; i < other->threads->len; i++)
        if (fl_dump_find(dump, other->threads->pdata[i]))
            return true;
    return false;
}

/* By class, for a collection may have moved it. A dump without -l cannot deny a synchronizer. */
static bool may_hold(const struct fl_dump *dump, const struct fl_thread *thread,
                     const struct fl_lock *lock)
{
    for (guint i = 0; i < thread->held->len; i++)
        if (fl_streq(fl_thread_held(thread, i)->class_name, lock->class_name))
            return true;
    for (guint i = 0; lock->is_initialization && i < thread->frames->len; i++)
        if (fl_frame_initializes(thread->frames->pdata[i]) == lock->address)
            return true;
    return !lock->is_monitor && !lock->is_initialization && !dump->lists_synchronizers;
}

/* Two locks of one class, such as two jars', show what it has moved on to. Others show nothing. */
static struct sighting in_other_frames(struct sighting sighting)
{
    if (sighting.lock && !fl_streq(sighting.lock->class_name, sighting.other_lock->class_name))
        sighting.lock = sighting.other_lock = NULL;
    sighting.change = CHANGE_FRAMES;
    return sighting;
}

static struct sighting sight(const struct fl_dump *dump, const struct fl_queue *queue,
                             const struct fl_dump *other_dump, bool is_later)
{
    const struct fl_thread *holder = queue->holder;
    const struct fl_thread *other = fl_dump_find(other_dump, holder);
    enum change without_lock = is_later ? CHANGE_RELEASED : CHANGE_ARRIVED;

    if (!other) {
        bool is_gone = other_dump->is_complete && share_a_thread(dump, other_dump);
        return (struct sighting){.change = is_gone ? without_lock : CHANGE_UNSEEN};
    }
    bool has_same_frames = fl_frames_equal(holder, other);
    bool has_lock = may_hold(other_dump, other, &queue->lock);
    if ((holder->is_garbled || other->is_garbled) && !(has_same_frames && has_lock))
        return (struct sighting){.change = CHANGE_UNSEEN};
    if (!has_lock)
        return (struct sighting){.change = without_lock, .holder = other};

    struct sighting sighting = compare_addresses(holder, other);
    if (!has_same_frames)
        return in_other_frames(sighting);
    if (sighting.lock && used_no_cpu(holder, other))
        sighting.change = CHANGE_ONLY_GC;
    else if (sighting.lock && shows_collection(queue, other_dump))
        sighting.change = CHANGE_UNCLEAR;
    else if (!sighting.lock && let_waiter_through(is_later ? dump : other_dump,
                                                  is_later ? other_dump : dump, &queue->lock))
        sighting.change = CHANGE_WAITERS;
    return sighting;
}

/* The dumps on one side of the finding's, as far as the holder stands still in them. */
struct stretch {
    guint still_count;
    struct sighting last_still;
    struct sighting end;
};

static struct stretch walk(const GPtrArray *dumps, guint index, const struct fl_queue *queue,
                           int step)
{
    struct stretch stretch = {0};

    for (int i = (int)index + step; i >= 0 && i < (int)dumps->len; i += step) {
        struct sighting sighting = sight(dumps->pdata[index], queue, dumps->pdata[i], step > 0);
        sighting.index = (guint)i;
        if (is_still(sighting.change)) {
            stretch.still_count++;
            stretch.last_still = sighting;
        } else if (sighting.change != CHANGE_UNSEEN) {
            stretch.end = sighting;
            break;
        }
    }
    return stretch;
}

static char *describe_locks(const struct sighting *sighting, bool is_later)
{
    const struct fl_lock *first = is_later ? sighting->lock : sighting->other_lock;
    const struct fl_lock *second = is_later ? sighting->other_lock : sighting->lock;
    g_autofree char *name = fl_class_short_name((first->address ? first : second)->class_name);
    g_autofree char *from = fl_lock_address(first);
    g_autofree char *to = fl_lock_address(second);

    return g_strdup_printf("its %s went from %s to %s", name, from, to);
}

static char *describe_frames(const struct sighting *sighting, const struct fl_thread *holder,
                             const char *locks)
{
    g_autofree char *before = fl_frames_whereabouts(holder);
    g_autofree char *place = fl_frames_whereabouts(sighting->holder);
    bool is_elsewhere = place && !fl_streq(place, before);

    return g_strdup_printf("It moved between dumps: dump %u has it in other frames%s%s%s%s.",
                           sighting->index + 1, is_elsewhere ? ", " : "", is_elsewhere ? place : "",
                           locks ? ", and " : "", locks ? locks : "");
}

static char *describe(const struct sighting *sighting, const struct fl_thread *holder,
                      bool is_later, guint still_count)
{
    g_autofree char *locks = sighting->lock ? describe_locks(sighting, is_later) : NULL;
    guint number = sighting->index + 1;

    switch (sighting->change) {
    case CHANGE_ADDRESS:
        return g_strdup_printf(
            "It moved between dumps: its frames are the same, but %s, so it is "
            "making progress%s.",
            locks, holder->cpu_ms < 0 ? ", unless a garbage collection moved that object" : "");
    case CHANGE_FRAMES:
        return describe_frames(sighting, holder, locks);
    case CHANGE_WAITERS:
        return g_strdup("It moved between dumps: it looks the same, but a waiter got through.");
    case CHANGE_RELEASED:
        return g_strdup_printf("It moved between dumps: by dump %u it had let go.", number);
    case CHANGE_ARRIVED:
        return g_strdup_printf("It moved between dumps, for it took the lock after dump %u; only a "
                               "later dump can show whether it is stuck now.",
                               number);
    case CHANGE_UNCLEAR:
        return g_strdup("Whether it moved cannot be told: its frames are the same, and a garbage "
                        "collection changed the lock addresses.");
    case CHANGE_ONLY_GC:
        return g_strdup_printf("It did not move in %u dumps: it used no CPU time, so a garbage "
                               "collection is what changed its lock addresses.",
                               still_count);
    default:
        return g_strdup_printf(
            "It did not move in %u dumps: its frames and lock addresses are the same%s.",
            still_count,
            sighting->holder && holder->cpu_ms != sighting->holder->cpu_ms
                ? ", though it used CPU time, so it may be in a loop"
                : "");
    }
}

char *fl_movement_judge(const GPtrArray *dumps, guint index, const struct fl_queue *queue,
                        cJSON *details)
{
    struct stretch later = walk(dumps, index, queue, 1);
    struct stretch earlier = walk(dumps, index, queue, -1);
    guint still_count = 1 + later.still_count + earlier.still_count;
    /* What became of the holder says more than how it got there. */
    const struct sighting *ranked[] = {&later.end, &later.last_still, &earlier.last_still,
                                       &earlier.end};
    const struct sighting *decisive = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(ranked) && !decisive; i++)
        if (ranked[i]->change != CHANGE_UNSEEN)
            decisive = ranked[i];
    if (!decisive)
        return NULL;
    if (decisive->change != CHANGE_UNCLEAR)
        fl_json_put_flag(details, "moved", !is_still(decisive->change));
    cJSON *movement = fl_json_put(details, "movement", cJSON_CreateObject());
    fl_json_put_text(movement, "evidence", change_names[decisive->change]);
    fl_json_put_number(movement, "dump", decisive->index + 1);
    fl_json_put_number(movement, "still_in_dumps", still_count);
    if (decisive->lock) {
        fl_json_put(movement, "lock", fl_lock_to_json(decisive->lock));
        fl_json_put(movement, "other_lock", fl_lock_to_json(decisive->other_lock));
    }
    return describe(decisive, queue->holder, decisive->index > index, still_count);
}
