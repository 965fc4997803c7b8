#include "lib/jvm/locks.h"

#include "lib/jvm/frames.h"
#include "lib/jvm/movement.h"
#include "lib/text.h"

enum {
    FRAMES_MAX = 1024,
    OWN_KEY_FRAMES = 6,
    CHAIN_MAX = 5,
    NAMED_THREADS_MAX = 4,
};

/* The root with the most threads behind it, in one dump. */
struct jam {
    guint index;
    GPtrArray *queues;
    const struct fl_queue *root;
    char *place; /* Where its holder is, or NULL. */
};

static void clear_jam(void *data)
{
    struct jam *jam = data;

    g_ptr_array_unref(jam->queues);
    g_free(jam->place);
}

static struct jam jam_in(const GPtrArray *dumps, guint index)
{
    struct jam jam = {.index = index, .queues = fl_waits_queues(dumps->pdata[index])};

    for (guint i = 0; i < jam.queues->len; i++) {
        const struct fl_queue *root = ((const struct fl_queue *)jam.queues->pdata[i])->root;
        if (!jam.root || root->behind > jam.root->behind ||
            (root->behind == jam.root->behind && root->holder && !jam.root->holder))
            jam.root = root;
    }
    jam.place = jam.root && jam.root->holder ? fl_frames_whereabouts(jam.root->holder) : NULL;
    return jam;
}

/* A dump can catch a busy lock between two holders. One that names the holder says more. */
static bool is_better(const struct fl_queue *root, const struct fl_queue *best)
{
    if (!root || !best)
        return root;
    if (!root->holder != !best->holder &&
        (root->lock.address == best->lock.address || root->behind == best->behind))
        return root->holder;
    return root->behind > best->behind;
}

static GArray *list_jams(const GPtrArray *dumps)
{
    GArray *jams = g_array_new(false, false, sizeof(struct jam));

    g_array_set_clear_func(jams, clear_jam);
    for (guint i = 0; i < dumps->len; i++) {
        struct jam jam = jam_in(dumps, i);
        g_array_append_val(jams, jam);
    }
    return jams;
}

static bool has_same_holder(const struct fl_queue *root, const struct fl_queue *other)
{
    return root && root->holder && other->holder && fl_streq(root->holder->id, other->holder->id) &&
           fl_streq(root->lock.class_name, other->lock.class_name);
}

/* One dump can catch a slow holder between two slow steps. The place that most show is the cause.
 */
static const struct jam *most_typical(const GArray *jams, const struct jam *worst)
{
    g_autofree int *votes = g_new0(int, jams->len);
    const struct jam *all = &g_array_index(jams, struct jam, 0);
    const struct jam *typical = worst;

    for (guint i = 0; i < jams->len; i++)
        for (guint j = 0; has_same_holder(all[i].root, worst->root) && j < jams->len; j++)
            votes[i] +=
                has_same_holder(all[j].root, worst->root) && fl_streq(all[i].place, all[j].place);
    for (guint i = 0; i < jams->len; i++)
        if (votes[i] > votes[typical->index] || (votes[i] && votes[i] == votes[typical->index] &&
                                                 all[i].root->behind > typical->root->behind))
            typical = &all[i];
    return typical;
}

/* NULL if nobody waits in any dump. */
static const struct jam *choose_jam(const GArray *jams)
{
    const struct jam *worst = NULL;

    for (guint i = 0; i < jams->len; i++)
        if (is_better(g_array_index(jams, struct jam, i).root, worst ? worst->root : NULL))
            worst = &g_array_index(jams, struct jam, i);
    return worst ? most_typical(jams, worst) : NULL;
}

/* Where it is, the first frames outside the JDK, each that locks, and who asked for the lock. */
static cJSON *key_frames(const struct fl_thread *holder, const struct fl_lock *contended)
{
    g_autofree bool *is_key = g_new0(bool, holder->frames->len + 1);
    const struct fl_lock *held = fl_thread_find_held(holder, contended->address);
    cJSON *depths = cJSON_CreateArray();

    is_key[0] = true;
    for (guint count = 0, depth = 0; count < OWN_KEY_FRAMES && depth < holder->frames->len;
         count++) {
        depth = fl_frames_first_own(holder, depth);
        is_key[depth++] = true;
    }
    for (guint i = 0; i < holder->held->len; i++)
        if (fl_thread_held(holder, i)->is_monitor)
            is_key[MIN(fl_thread_held(holder, i)->depth, holder->frames->len)] = true;
    if (held && held->is_monitor && held->depth < holder->frames->len)
        is_key[fl_frames_first_own(holder, held->depth)] = true;
    for (guint depth = 0; depth < MIN(holder->frames->len, FRAMES_MAX); depth++)
        if (is_key[depth])
            cJSON_AddItemToArray(depths, cJSON_CreateNumber(depth));
    return depths;
}

static cJSON *holder_to_json(const struct fl_thread *holder, const struct fl_lock *contended)
{
    cJSON *object = cJSON_CreateObject();

    fl_json_put_text(object, "name", holder->name);
    fl_json_put_text(object, "state", holder->state);
    cJSON *frames = cJSON_AddArrayToObject(object, "frames");
    for (guint i = 0; i < MIN(holder->frames->len, FRAMES_MAX); i++)
        cJSON_AddItemToArray(frames, cJSON_CreateString(holder->frames->pdata[i]));
    fl_json_put(object, "key_frames", key_frames(holder, contended));
    cJSON *locks = cJSON_AddArrayToObject(object, "locks");
    for (guint i = 0; i < MIN(holder->held->len, FRAMES_MAX); i++) {
        const struct fl_lock *lock = fl_thread_held(holder, i);
        cJSON *item = fl_lock_to_json(lock);
        if (lock->is_monitor)
            fl_json_put_number(item, "frame", lock->depth);
        cJSON_AddItemToArray(locks, item);
    }
    return object;
}

/* The longest of the other queues that end at the same holder. */
static cJSON *chain_to_json(const struct jam *jam)
{
    cJSON *chain = cJSON_CreateArray();

    for (guint i = 0; i < jam->queues->len && cJSON_GetArraySize(chain) < CHAIN_MAX; i++) {
        const struct fl_queue *queue = jam->queues->pdata[i];
        if (queue == jam->root || queue->root != jam->root)
            continue;
        cJSON *item = fl_json_append_object(chain);
        fl_json_put(item, "lock", fl_lock_to_json(&queue->lock));
        fl_json_put_text(item, "holder", queue->holder->name);
        fl_json_put_number(item, "waiters", queue->waiters->len);
    }
    return chain;
}

/* The frame outside the JDK in which most of the queue waits, or NULL. */
static const char *waiting_frame(const struct fl_queue *queue)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const char *commonest = NULL;
    guint most = 0;

    for (guint i = 0; i < queue->waiters->len; i++) {
        const struct fl_thread *waiter = queue->waiters->pdata[i];
        guint depth = fl_frames_first_own(waiter, 0);
        if (depth == waiter->frames->len)
            continue;
        char *frame = waiter->frames->pdata[depth];
        if (!g_hash_table_contains(counts, frame))
            g_hash_table_insert(counts, frame, g_new0(guint, 1));
        guint *count = g_hash_table_lookup(counts, frame);
        if (++*count > most) {
            most = *count;
            commonest = frame;
        }
    }
    return commonest;
}

static const char *why_no_holder(const struct fl_dump *dump, const struct fl_lock *lock)
{
    if (lock->is_initialization && !lock->class_name[0])
        return "the dump does not name the class, so look for threads in a <clinit> frame";
    if (lock->is_initialization && dump->is_complete)
        return "no thread is in its <clinit>, so look for one that waits for its superclass";
    if (strstr(lock->class_name, "StampedLock"))
        return "a StampedLock records no owner";
    if (!lock->is_monitor && !lock->is_initialization && !dump->lists_synchronizers)
        return "the dump lists no owners of java.util.concurrent locks, so take one with "
               "`jcmd PID Thread.print -l`";
    if (!dump->is_complete)
        return "the dump is cut short, so give all of it";
    if (strstr(lock->class_name, "ReadWriteLock"))
        return "readers probably hold it, and a dump names only a writer";
    return "the lock was changing hands, or a virtual or ended thread has it";
}

static GString *first_sentence(const struct fl_dump *dump, const struct jam *jam)
{
    const struct fl_queue *root = jam->root;
    g_autofree char *lock = fl_lock_phrase(&root->lock);
    const char *wait = root->behind == 1 ? "thread waits" : "threads wait";
    GString *text = g_string_new(NULL);

    if (!root->holder) {
        g_string_printf(text, "%u %s behind %s. Its holder is unknown: %s.", root->behind, wait,
                        lock, why_no_holder(dump, &root->lock));
        return text;
    }
    g_string_printf(text, "Thread \"%s\" holds %s", root->holder->name, lock);
    if (jam->place)
        g_string_append_printf(text, " while %s", jam->place);
    g_string_append_printf(text, "; %u %s behind it%s.", root->behind, wait,
                           root->is_in_cycle ? ", in a deadlock" : "");
    return text;
}

/* A collection can hide the answer between two dumps, and leave it plain between two others. */
static char *judge_movement(const GPtrArray *dumps, const GArray *jams, const struct jam *jam,
                            cJSON *details)
{
    char *sentence = fl_movement_judge(dumps, jam->index, jam->root, details);

    for (guint i = jams->len; sentence && !fl_json_get(details, "moved") && i-- > 0;) {
        const struct fl_queue *root = g_array_index(jams, struct jam, i).root;
        char *other =
            has_same_holder(root, jam->root) ? fl_movement_judge(dumps, i, root, details) : NULL;
        if (other) {
            g_free(sentence);
            sentence = other;
        }
    }
    return sentence;
}

static cJSON *name_first_waiters(const struct fl_queue *queue)
{
    enum {
        NAMES_MAX = 5
    };
    cJSON *names = cJSON_CreateArray();

    for (guint i = 0; i < MIN(queue->waiters->len, NAMES_MAX); i++)
        cJSON_AddItemToArray(
            names, fl_json_new_text(((const struct fl_thread *)queue->waiters->pdata[i])->name));
    return names;
}

static cJSON *new_finding(const char *kind, const char *summary, cJSON *details)
{
    cJSON *finding = cJSON_CreateObject();

    fl_json_put_text(finding, "kind", kind);
    fl_json_put_text(finding, "summary", summary);
    fl_json_put(finding, "details", details);
    return finding;
}

cJSON *fl_locks_finding(const GPtrArray *dumps)
{
    g_autoptr(GArray) jams = list_jams(dumps);
    const struct jam *jam = choose_jam(jams);

    if (!jam)
        return NULL;
    const struct fl_queue *root = jam->root;
    g_autoptr(GString) summary = first_sentence(dumps->pdata[jam->index], jam);
    cJSON *details = cJSON_CreateObject();
    fl_json_put(details, "lock", fl_lock_to_json(&root->lock));
    fl_json_put(details, "holder",
                root->holder ? holder_to_json(root->holder, &root->lock) : cJSON_CreateNull());
    fl_json_put_number(details, "waiters", root->behind);
    fl_json_put_number(details, "direct_waiters", root->waiters->len);
    fl_json_put(details, "waiter_names", name_first_waiters(root));
    fl_json_put_text(details, "waiting_frame", waiting_frame(root));
    fl_json_put(details, "chain", chain_to_json(jam));
    fl_json_put_flag(details, "deadlocked", root->is_in_cycle);
    fl_json_put_number(details, "dumps", dumps->len);
    fl_json_put_number(details, "dump", jam->index + 1);

    g_autofree char *movement = root->holder ? judge_movement(dumps, jams, jam, details) : NULL;
    if (movement)
        g_string_append_printf(summary, " %s", movement);
    return new_finding("lock_holder", summary->str, details);
}

static void add_cycle_member(cJSON *threads, const struct fl_queue *held)
{
    const struct fl_thread *thread = held->holder;
    guint own = fl_frames_first_own(thread, 0);
    cJSON *item = fl_json_append_object(threads);

    fl_json_put_text(item, "name", thread->name);
    fl_json_put_text(item, "state", thread->state);
    fl_json_put_text(item, "frame", own < thread->frames->len ? thread->frames->pdata[own] : NULL);
    fl_json_put(item, "holds", fl_lock_to_json(&held->lock));
    fl_json_put(item, "waits_for", fl_lock_to_json(&held->next->lock));
}

static cJSON *deadlock_finding(const struct fl_queue *root, guint index)
{
    g_autoptr(GString) summary = g_string_new(NULL);
    cJSON *details = cJSON_CreateObject();
    cJSON *threads = cJSON_AddArrayToObject(details, "threads");
    const struct fl_queue *queue = root;
    bool has_timeout = false;
    guint count = 0;

    g_string_printf(summary, "Thread \"%s\"", root->holder->name);
    do {
        g_autofree char *lock = fl_lock_phrase(&queue->next->lock);
        add_cycle_member(threads, queue);
        has_timeout |= fl_streq(queue->holder->state, "TIMED_WAITING");
        queue = queue->next;
        if (++count <= NAMED_THREADS_MAX)
            g_string_append_printf(summary, "%s waits for %s, held by \"%s\"",
                                   count > 1 ? ", which" : "", lock, queue->holder->name);
    } while (queue != root);
    if (count > NAMED_THREADS_MAX)
        g_string_append_printf(summary, ", and so on around %u threads", count);
    g_string_append(summary, has_timeout ? ". A timeout may yet break the cycle." : ".");
    fl_json_put_number(details, "dump", index + 1);
    return new_finding("deadlock", summary->str, details);
}

cJSON *fl_locks_deadlocks(const GPtrArray *dumps)
{
    cJSON *findings = cJSON_CreateArray();

    for (guint index = dumps->len; !fl_json_first(findings) && index-- > 0;) {
        g_autoptr(GPtrArray) queues = fl_waits_queues(dumps->pdata[index]);
        for (guint i = 0; i < queues->len; i++) {
            const struct fl_queue *queue = queues->pdata[i];
            if (queue->is_in_cycle && queue->root == queue)
                cJSON_AddItemToArray(findings, deadlock_finding(queue, index));
        }
    }
    return findings;
}
