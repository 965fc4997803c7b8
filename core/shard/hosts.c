#include "core/shard/hosts.h"

#include "lib/result.h"
#include "lib/text.h"

#include <math.h>

/* Machines of one type differ a little in what their firmware and kernel set aside. */
static const double MEMORY_TOLERANCE = 0.05;

cJSON *fl_hosts_shared(const cJSON *records)
{
    const cJSON *first = fl_json_get(fl_json_first(records), "host");
    cJSON *shared = cJSON_CreateObject();

    FL_JSON_EACH_KEY (fact, first) {
        bool is_shared = !fl_streq(fact->string, "load");
        FL_JSON_EACH (record, records)
            is_shared &=
                cJSON_Compare(fact, fl_json_get(fl_json_get(record, "host"), fact->string), true);
        if (is_shared)
            fl_json_put_copy(shared, fact->string, fact);
    }
    return shared;
}

static bool are_unlike(const cJSON *left, const cJSON *right)
{
    return fl_streq(left->string, "memory")
               ? fabs(left->valuedouble - right->valuedouble) > MEMORY_TOLERANCE * left->valuedouble
               : !cJSON_Compare(left, right, true);
}

static bool varies(struct fl_points points, const char *path)
{
    const cJSON *first = NULL;

    for (const cJSON *entry = points.first; points.count-- > 0; entry = entry->next) {
        const cJSON *fact = fl_json_follow(entry, path);
        first = first ? first : fact;
        if (fact && are_unlike(first, fact))
            return true;
    }
    return false;
}

/* Each host has its own default JDK and its own build of a version, and a tag may have moved. */
static bool varies_unasked(struct fl_points points, const cJSON *sweep, const char *fact)
{
    FL_JSON_EACH_KEY (list, fl_json_get(sweep, "values"))
        if (strstr(list->string, "image") || (strstr(list->string, "jdk") && strstr(fact, "jdk")))
            return false;
    FL_JSON_EACH_KEY (arm, fl_json_get(points.first, "arms")) {
        g_autofree char *path = g_strdup_printf("arms.%s.%s", arm->string, fact);
        if (varies(points, path))
            return true;
    }
    return false;
}

static bool image_varies_unasked(struct fl_points points, const cJSON *sweep)
{
    FL_JSON_EACH (arm, fl_json_get(points.first, "arms"))
        FL_JSON_EACH_KEY (dependency, fl_json_get(arm, "dependencies")) {
            g_autofree char *fact =
                g_strdup_printf("dependencies.%s.image.digest", dependency->string);
            if (varies_unasked(points, sweep, fact))
                return true;
        }
    return varies_unasked(points, sweep, "image.digest");
}

char *fl_hosts_warning(const cJSON *result, const cJSON *sweep)
{
    static const char *const facts[][2] = {
        {"host.cpus", "CPUs"},
        {"host.memory", "memory"},
        {"host.numa_nodes", "NUMA nodes"},
        {"host.kernel", "kernel"},
        {"host.cgroup", "cgroup version"},
        {"host.architecture", "architecture"},
    };
    struct fl_points points = fl_result_sweep_points(result, sweep);
    g_autoptr(GPtrArray) unlike = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (varies(points, facts[i][0]))
            g_ptr_array_add(unlike, (char *)facts[i][1]);
    if (varies_unasked(points, sweep, "jdk.version"))
        g_ptr_array_add(unlike, "JDK");
    if (image_varies_unasked(points, sweep))
        g_ptr_array_add(unlike, "image");
    if (!unlike->len)
        return NULL;
    g_autofree char *list = fl_join_words(unlike, "and");
    return g_strdup_printf(
        "The points of %s ran on unlike hosts, which differ in %s. So a cliff%s may be the host's "
        "doing; run those points on one host to be sure.",
        fl_json_string(sweep, "scenario"), list,
        fl_json_follow(sweep, "values.jdk") ? ", or a difference between JDKs," : "");
}
