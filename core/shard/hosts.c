#include "core/shard/hosts.h"

#include "lib/text.h"
#include "reports/entries.h"

#include <math.h>

/* Machines of one type differ a little in what their firmware and kernel set aside. */
static const double MEMORY_TOLERANCE = 0.05;

cJSON *fl_hosts_shared(const cJSON *records)
{
    const cJSON *first = fl_json_get(fl_json_first(records), "host");
    cJSON *shared = cJSON_CreateObject();

    FL_JSON_EACH (fact, cJSON_IsObject(first) ? first : NULL) {
        bool is_shared = !fl_streq(fact->string, "load");
        FL_JSON_EACH (record, records)
            is_shared &=
                cJSON_Compare(fact, fl_json_get(fl_json_get(record, "host"), fact->string), true);
        if (is_shared)
            fl_json_put_copy(shared, fact->string, fact);
    }
    return shared;
}

static bool varies(struct fl_points points, const char *key)
{
    const cJSON *first = NULL;

    for (const cJSON *entry = points.first; points.count-- > 0; entry = entry->next) {
        const cJSON *fact = fl_json_get(fl_json_get(entry, "host"), key);
        first = first ? first : fact;
        if (fact && (fl_streq(key, "memory") ? fabs(fact->valuedouble - first->valuedouble) >
                                                   MEMORY_TOLERANCE * first->valuedouble
                                             : !cJSON_Compare(fact, first, true)))
            return true;
    }
    return false;
}

char *fl_hosts_warning(const cJSON *result, const cJSON *sweep)
{
    static const char *const facts[][2] = {
        {"cpus", "CPUs"},     {"memory", "memory"},         {"numa_nodes", "NUMA nodes"},
        {"kernel", "kernel"}, {"cgroup", "cgroup version"}, {"architecture", "architecture"},
    };
    g_autoptr(GPtrArray) unlike = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (varies(fl_entries_of_sweep(result, sweep), facts[i][0]))
            g_ptr_array_add(unlike, (char *)facts[i][1]);
    if (!unlike->len)
        return NULL;
    g_autofree char *list = fl_join_words(unlike, "and");
    return g_strdup_printf(
        "The points of %s ran on unlike hosts, which differ in %s. So a cliff%s may be the host's "
        "doing; run those points on one host to be sure.",
        fl_json_string(sweep, "scenario"), list,
        fl_json_follow(sweep, "values.jdk") ? ", or a difference between JDKs," : "");
}
