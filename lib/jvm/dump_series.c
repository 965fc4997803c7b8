#include "lib/jvm/dump_series.h"

#include "lib/jvm/frames.h"
#include "lib/text.h"

static const struct fl_dump *dump_at(const GPtrArray *series, guint index)
{
    return series->pdata[index];
}

/* A thread's id holds an address that is random for each process. */
static GPtrArray *find_series(GHashTable *by_thread_id, const struct fl_dump *dump)
{
    for (guint i = 0; i < dump->threads->len; i++) {
        const struct fl_thread *thread = dump->threads->pdata[i];
        GPtrArray *series = g_hash_table_lookup(by_thread_id, thread->id);
        const char *vm = series ? dump_at(series, 0)->vm : NULL;
        if (series && (!vm || !dump->vm || g_str_equal(vm, dump->vm)))
            return series;
    }
    return NULL;
}

static bool is_same_sight(const struct fl_thread *left, const struct fl_thread *right)
{
    if (!fl_streq(left->id, right->id) || left->cpu_ms != right->cpu_ms ||
        left->awaited.address != right->awaited.address || left->held->len != right->held->len)
        return false;
    for (guint i = 0; i < left->held->len; i++)
        if (fl_thread_held(left, i)->address != fl_thread_held(right, i)->address)
            return false;
    return fl_frames_equal(left, right);
}

/* Before JDK 11 there is no uptime, and a stuck JVM gives equal dumps within one second. */
static bool is_copy(const struct fl_dump *dump, const struct fl_dump *other)
{
    bool is_same_place = fl_streq(dump->source, other->source) && dump->line == other->line;

    if (!(is_same_place || dump->uptime_seconds > 0) || !fl_streq(dump->taken, other->taken) ||
        dump->uptime_seconds != other->uptime_seconds || dump->threads->len != other->threads->len)
        return false;
    for (guint i = 0; i < dump->threads->len; i++)
        if (!is_same_sight(dump->threads->pdata[i], other->threads->pdata[i]))
            return false;
    return true;
}

static void add_unless_copy(GPtrArray *series, struct fl_dump *dump, GPtrArray *warnings)
{
    for (guint i = 0; i < series->len; i++) {
        const struct fl_dump *other = dump_at(series, i);
        if (!is_copy(dump, other))
            continue;
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s, line %zu: this dump is a copy of the one at %s, line "
                                        "%zu, so it counts once",
                                        dump->source, dump->line, other->source, other->line));
        return;
    }
    g_ptr_array_add(series, dump);
}

static int compare_uptimes(const void *left, const void *right)
{
    double gap = (*(struct fl_dump *const *)left)->uptime_seconds -
                 (*(struct fl_dump *const *)right)->uptime_seconds;

    return (gap > 0) - (gap < 0);
}

static int compare_times(const void *left, const void *right)
{
    return strcmp((*(struct fl_dump *const *)left)->taken,
                  (*(struct fl_dump *const *)right)->taken);
}

/* A shell's glob puts dump-10 ahead of dump-2. The sort is stable, so ties stay as given. */
static void put_in_order(GPtrArray *series)
{
    bool all_have_uptime = true;
    bool all_have_time = true;

    for (guint i = 0; i < series->len; i++) {
        all_have_uptime &= dump_at(series, i)->uptime_seconds > 0;
        all_have_time &= dump_at(series, i)->taken != NULL;
    }
    if (all_have_time)
        g_ptr_array_sort(series, compare_times);
    if (all_have_uptime)
        g_ptr_array_sort(series, compare_uptimes);
}

GPtrArray *fl_dumps_by_jvm(const GPtrArray *dumps, GPtrArray *warnings)
{
    g_autoptr(GHashTable) by_thread_id = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *jvms = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (guint i = 0; i < dumps->len; i++) {
        struct fl_dump *dump = dumps->pdata[i];
        GPtrArray *series = find_series(by_thread_id, dump);
        if (!series) {
            series = g_ptr_array_new();
            g_ptr_array_add(jvms, series);
        }
        add_unless_copy(series, dump, warnings);
        for (guint j = 0; j < dump->threads->len; j++) {
            const struct fl_thread *thread = dump->threads->pdata[j];
            g_hash_table_insert(by_thread_id, (char *)thread->id, series);
        }
    }
    for (guint i = 0; i < jvms->len; i++)
        put_in_order(jvms->pdata[i]);
    return jvms;
}
