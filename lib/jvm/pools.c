#include "lib/jvm/pools.h"

enum {
    LABELS_MAX = 30,
    LABEL_LENGTH_MAX = 48,
};

/* "pool-6-thread-*", or with `masks_all`, "pool-*-thread-*". */
static char *pattern_of(const char *name, bool masks_all)
{
    GString *pattern = g_string_new(NULL);

    while (*name) {
        size_t digits = strspn(name, G_CSET_DIGITS);
        size_t length = digits ? digits : strcspn(name, G_CSET_DIGITS);
        if (digits && (masks_all || !strpbrk(name + digits, G_CSET_DIGITS)))
            g_string_append_c(pattern, '*');
        else
            g_string_append_len(pattern, name, (gssize)length);
        name += length;
    }
    return g_string_free(pattern, false);
}

static void add_pool(GPtrArray *pools, const char *pattern, const GPtrArray *threads)
{
    const char *first_name = ((const struct fl_thread *)threads->pdata[0])->name;
    cJSON *pool = cJSON_CreateObject();
    cJSON *states = cJSON_CreateObject();
    bool has_one_name = true;

    for (guint i = 0; i < threads->len; i++) {
        const struct fl_thread *thread = threads->pdata[i];
        has_one_name &= g_str_equal(thread->name, first_name);
        if (thread->state)
            fl_json_increase(states, thread->state, 1);
    }
    fl_json_put_text(pool, "name", has_one_name ? first_name : pattern);
    fl_json_put_number(pool, "threads", threads->len);
    fl_json_put(pool, "states", states);
    g_ptr_array_add(pools, pool);
}

static GHashTable *group_by_pattern(const GPtrArray *threads, bool masks_all)
{
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

    for (guint i = 0; i < threads->len; i++) {
        struct fl_thread *thread = threads->pdata[i];
        g_autofree char *pattern = pattern_of(thread->name, masks_all);
        if (!g_hash_table_contains(groups, pattern))
            g_hash_table_insert(groups, g_strdup(pattern), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, pattern), thread);
    }
    return groups;
}

/* Threads that are alone under their last number get a second try with every number masked. */
static void add_pools(GPtrArray *pools, const GPtrArray *threads, bool masks_all)
{
    g_autoptr(GHashTable) groups = group_by_pattern(threads, masks_all);
    g_autoptr(GPtrArray) loners = g_ptr_array_new();
    GHashTableIter iterator;
    void *pattern;
    void *value;

    g_hash_table_iter_init(&iterator, groups);
    while (g_hash_table_iter_next(&iterator, &pattern, &value)) {
        const GPtrArray *group = value;
        if (group->len > 1 || masks_all)
            add_pool(pools, pattern, group);
        else
            g_ptr_array_add(loners, group->pdata[0]);
    }
    if (loners->len)
        add_pools(pools, loners, true);
}

static int compare_pools(const void *left_slot, const void *right_slot)
{
    const cJSON *left = *(cJSON *const *)left_slot;
    const cJSON *right = *(cJSON *const *)right_slot;
    int larger = (int)(fl_json_number(right, "threads", 0) - fl_json_number(left, "threads", 0));

    return larger ? larger : strcmp(fl_json_string(left, "name"), fl_json_string(right, "name"));
}

cJSON *fl_pools_count(const struct fl_dump *dump)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    cJSON *array = cJSON_CreateArray();

    add_pools(pools, dump->threads, false);
    g_ptr_array_sort(pools, compare_pools);
    for (guint i = 0; i < pools->len; i++)
        cJSON_AddItemToArray(array, pools->pdata[i]);
    return array;
}

/* The digit in G1, C1 and C2 is part of a name. */
static char *label_of(const char *name, bool *ret_is_numbered)
{
    g_autoptr(GRegex) number =
        g_regex_new("\\b[0-9a-f]{8}[-0-9a-f]*|(?<!^[CG])[0-9*]+", 0, 0, NULL);
    g_autoptr(GRegex) gap = g_regex_new("[^A-Za-z0-9]+", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(number, name, -1, 0, " ", 0, NULL);
    char *label = g_strstrip(g_regex_replace_literal(gap, plain, -1, 0, " ", 0, NULL));

    *ret_is_numbered = !g_str_equal(plain, name);
    label[MIN(strlen(label), LABEL_LENGTH_MAX)] = '\0';
    return g_strdelimit(label, " ", '-');
}

cJSON *fl_pools_count_by_label(const struct fl_dump *dump)
{
    g_autoptr(cJSON) pools = fl_pools_count(dump);
    cJSON *counts = cJSON_CreateObject();

    FL_JSON_EACH (pool, pools) {
        bool is_numbered;
        g_autofree char *label = label_of(fl_json_string(pool, "name"), &is_numbered);
        double threads = fl_json_number(pool, "threads", 0);
        if (label[0] && (is_numbered || threads > 1) &&
            (fl_json_get(counts, label) || cJSON_GetArraySize(counts) < LABELS_MAX))
            fl_json_increase(counts, label, threads);
    }
    return counts;
}
