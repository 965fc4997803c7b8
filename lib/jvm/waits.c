#include "lib/jvm/waits.h"

#include "lib/jvm/frames.h"
#include "lib/text.h"

#define REENTRANT_LOCKS "java.util.concurrent.locks.Reentrant"

static void free_queue(void *data)
{
    struct fl_queue *queue = data;

    g_ptr_array_unref(queue->waiters);
    g_free(queue);
}

static void add_waiter(GPtrArray *queues, GHashTable *by_address, struct fl_thread *thread)
{
    struct fl_queue *queue = g_hash_table_lookup(by_address, &thread->awaited.address);

    if (!queue) {
        queue = g_new(struct fl_queue, 1);
        *queue = (struct fl_queue){.lock = thread->awaited, .waiters = g_ptr_array_new()};
        g_ptr_array_add(queues, queue);
        g_hash_table_insert(by_address, &queue->lock.address, queue);
    }
    g_ptr_array_add(queue->waiters, thread);
}

static void claim_locks(GHashTable *by_address, const struct fl_thread *thread)
{
    for (guint i = 0; i < thread->held->len; i++) {
        const struct fl_lock *lock = fl_thread_held(thread, i);
        struct fl_queue *queue = g_hash_table_lookup(by_address, &lock->address);
        /* One object can be a monitor and a blocker. And HotSpot can print "locked" for a monitor
         * that a BLOCKED thread is only about to get. */
        if (queue && queue->lock.is_monitor == lock->is_monitor &&
            (!queue->holder || fl_streq(queue->holder->state, "BLOCKED")))
            queue->holder = thread;
    }
}

/* A thread that waits for a class that it initializes itself means a namesake in another loader. */
static void claim_initializations(GHashTable *by_address, const struct fl_thread *thread)
{
    for (guint i = 0; i < thread->frames->len; i++) {
        guint64 address = fl_frame_initializes(thread->frames->pdata[i]);
        struct fl_queue *queue = address ? g_hash_table_lookup(by_address, &address) : NULL;
        if (queue && address != thread->awaited.address)
            queue->holder = thread;
    }
}

/* Even without -l, the JVM names the holders in a deadlock, though not which of two namesakes. */
static void claim_deadlocked_locks(GPtrArray *queues, const struct fl_dump *dump)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < dump->threads->len; i++) {
        struct fl_thread *thread = dump->threads->pdata[i];
        if (g_hash_table_contains(dump->deadlock_holders, &thread->awaited.address))
            g_hash_table_insert(by_name, (char *)thread->name,
                                g_hash_table_contains(by_name, thread->name) ? NULL : thread);
    }
    for (guint i = 0; i < queues->len; i++) {
        struct fl_queue *queue = queues->pdata[i];
        const char *name = g_hash_table_lookup(dump->deadlock_holders, &queue->lock.address);
        if (name && !queue->holder)
            queue->holder = g_hash_table_lookup(by_name, name);
    }
}

/* Threads also park on conditions, queues, futures and latches, which nobody holds. */
static bool is_lock(const struct fl_queue *queue)
{
    const char *class_name = queue->lock.class_name;

    return queue->lock.is_monitor || queue->lock.is_initialization || queue->holder ||
           g_str_has_prefix(class_name, REENTRANT_LOCKS) ||
           fl_streq(class_name, "java.util.concurrent.locks.StampedLock");
}

static int compare_queues(const void *left_slot, const void *right_slot)
{
    const struct fl_queue *left = *(struct fl_queue *const *)left_slot;
    const struct fl_queue *right = *(struct fl_queue *const *)right_slot;

    if (left->waiters->len != right->waiters->len)
        return left->waiters->len > right->waiters->len ? -1 : 1;
    return (left->lock.address > right->lock.address) - (left->lock.address < right->lock.address);
}

static struct fl_queue *close_cycle(struct fl_queue *member)
{
    struct fl_queue *longest = member;

    for (; !member->is_in_cycle; member = member->next) {
        member->is_in_cycle = true;
        if (compare_queues(&member, &longest) < 0)
            longest = member;
    }
    return longest;
}

/* No queue is walked past twice, so a long chain costs linear time. */
static void find_root(struct fl_queue *start, GHashTable *walked)
{
    struct fl_queue *end = start;

    while (!end->root && end->next && g_hash_table_add(walked, end))
        end = end->next;
    struct fl_queue *root = end->root;
    if (!root)
        root = end->next ? close_cycle(end) : end;
    for (struct fl_queue *queue = start; queue && !queue->root; queue = queue->next)
        queue->root = root;
}

static void follow_chains(GPtrArray *queues, GHashTable *by_address)
{
    g_autoptr(GHashTable) walked = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) roots_by_holder = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < queues->len; i++) {
        struct fl_queue *queue = queues->pdata[i];
        if (!queue->holder)
            continue;
        queue->next = g_hash_table_lookup(by_address, &queue->holder->awaited.address);
        /* All that one holder blocks counts together, under the longest of its queues. */
        if (!queue->next && !g_hash_table_contains(roots_by_holder, queue->holder))
            g_hash_table_insert(roots_by_holder, (void *)queue->holder, queue);
        queue->root = g_hash_table_lookup(roots_by_holder, queue->holder);
    }
    for (guint i = 0; i < queues->len; i++) {
        struct fl_queue *queue = queues->pdata[i];
        find_root(queue, walked);
        queue->root->behind += queue->waiters->len - (queue == queue->root && queue->is_in_cycle);
    }
}

GPtrArray *fl_waits_queues(const struct fl_dump *dump)
{
    g_autoptr(GHashTable) by_address = g_hash_table_new(g_int64_hash, g_int64_equal);
    GPtrArray *queues = g_ptr_array_new_with_free_func(free_queue);

    for (guint i = 0; i < dump->threads->len; i++)
        if (((const struct fl_thread *)dump->threads->pdata[i])->awaited.address)
            add_waiter(queues, by_address, dump->threads->pdata[i]);
    for (guint i = 0; i < dump->threads->len; i++) {
        claim_locks(by_address, dump->threads->pdata[i]);
        claim_initializations(by_address, dump->threads->pdata[i]);
    }
    claim_deadlocked_locks(queues, dump);
    for (guint i = queues->len; i-- > 0;) {
        const struct fl_queue *queue = queues->pdata[i];
        if (is_lock(queue))
            continue;
        g_hash_table_remove(by_address, &queue->lock.address);
        g_ptr_array_remove_index_fast(queues, i);
    }
    g_ptr_array_sort(queues, compare_queues);
    follow_chains(queues, by_address);
    return queues;
}

/* The JDK's other synchronizers have no owner, or no waiters. An application's own may have both.
 */
static bool may_await_owner(const struct fl_thread *thread)
{
    const struct fl_lock *lock = &thread->awaited;

    if (!lock->address || lock->is_monitor || lock->is_initialization)
        return false;
    if (g_str_has_prefix(lock->class_name, "java."))
        return g_str_has_prefix(lock->class_name, REENTRANT_LOCKS);
    for (guint i = 0; i < thread->frames->len; i++)
        if (g_str_has_prefix(thread->frames->pdata[i], "java.util.concurrent.locks.AbstractQueued"))
            return true;
    return false;
}

bool fl_waits_need_owners(const struct fl_dump *dump)
{
    for (guint i = 0; i < dump->threads->len; i++)
        if (may_await_owner(dump->threads->pdata[i]))
            return true;
    return false;
}

char *fl_lock_address(const struct fl_lock *lock)
{
    return g_strdup_printf("0x%016" G_GINT64_MODIFIER "x", fl_lock_shown_address(lock));
}

static const char *kind_of(const struct fl_lock *lock)
{
    if (lock->is_initialization)
        return "initialization";
    return lock->is_monitor ? "monitor" : "synchronizer";
}

cJSON *fl_lock_to_json(const struct fl_lock *lock)
{
    g_autofree char *address = lock->is_initialization ? NULL : fl_lock_address(lock);
    bool is_unnamed = lock->is_initialization && !lock->class_name[0];
    cJSON *object = cJSON_CreateObject();

    fl_json_put_text(object, "address", address);
    fl_json_put_text(object, "class", is_unnamed ? NULL : lock->class_name);
    fl_json_put_text(object, "kind", kind_of(lock));
    return object;
}

char *fl_lock_phrase(const struct fl_lock *lock)
{
    g_autofree char *address = fl_lock_address(lock);
    g_autofree char *name = fl_class_short_name(lock->class_name);

    if (lock->is_initialization)
        return g_strconcat("the initialization lock of ", lock->class_name[0] ? name : "a class",
                           NULL);
    return g_strdup_printf("the %s%s %s", name, lock->is_monitor ? " monitor" : "", address);
}
