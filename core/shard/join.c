#include "core/shard/join.h"

#include "core/judge/judge.h"
#include "core/shard/hosts.h"
#include "core/shard/roll.h"
#include "core/sweep/cliffs.h"
#include "core/sweep/matrix.h"
#include "lib/result.h"
#include "lib/text.h"
#include "reports/shards.h"

#include <math.h>

static void copy_known(cJSON *to, const cJSON *from, const char *const *keys)
{
    for (; *keys; keys++)
        if (fl_json_get(from, *keys))
            fl_json_put_copy(to, *keys, fl_json_get(from, *keys));
}

static cJSON *take_entry(const struct fl_stored_shard *shard)
{
    cJSON *entry = cJSON_DetachItemFromArray(fl_json_get(shard->result, "scenarios"), 0);
    cJSON *notes = fl_json_get(entry, "notes");
    g_autofree char *of_shard = fl_shards_note(shard->result);

    for (int i = cJSON_GetArraySize(notes) - 1; i >= 0; i--)
        if (fl_streq(cJSON_GetArrayItem(notes, i)->valuestring, of_shard))
            cJSON_DeleteItemFromArray(notes, i);
    copy_known(entry, shard->result, (const char *[]){"host", "seed", NULL});
    if (fl_result_count_trials(entry))
        fl_judge_summarize_stored(entry);
    return entry;
}

/* Its verdict is that of any entry which a run did not reach. */
static cJSON *stand_in_for(const struct fl_slot *slot, int shard_count)
{
    g_autofree char *reason =
        g_strdup_printf("it was not run, as shard %d of %d is missing", slot->owner, shard_count);
    cJSON *entry = cJSON_CreateObject();

    fl_json_put_text(entry, "name", fl_json_string(slot->outlined, "name"));
    fl_json_put_text(entry, "verdict", fl_verdict_name(FL_ABORTED));
    fl_json_put_text(entry, "status", FL_NOT_RUN);
    fl_json_put_text(entry, "reason", reason);
    fl_json_put_copy(entry, "point", slot->point);
    fl_json_put_number(entry, "rounds", 0);
    cJSON_AddObjectToObject(entry, "metrics");
    cJSON_AddArrayToObject(entry, "expectations");
    cJSON *arms = cJSON_AddObjectToObject(entry, "arms");
    FL_JSON_EACH (name, fl_json_get(slot->outlined, "arms"))
        cJSON_AddArrayToObject(cJSON_AddObjectToObject(arms, name->valuestring), "trials");
    return entry;
}

static void add_entries(cJSON *result, const fl_shard_set *set)
{
    cJSON *entries = cJSON_AddArrayToObject(result, "scenarios");

    for (guint i = 0; i < set->slots->len; i++) {
        const struct fl_slot *slot = &g_array_index(set->slots, struct fl_slot, i);
        const struct fl_stored_shard *shard = set->chosen->pdata[slot->owner];
        cJSON *entry = shard ? take_entry(shard) : stand_in_for(slot, set->count);
        fl_json_put_number(entry, "shard", slot->owner);
        cJSON_AddItemToArray(entries, entry);
    }
}

static cJSON *describe_sweep(cJSON *result, const cJSON *lists, int first_entry)
{
    cJSON *sweep = fl_cliffs_describe(lists, fl_json_get(result, "scenarios"), first_entry);
    g_autofree char *warning = fl_hosts_warning(result, sweep);

    if (warning)
        cJSON_AddItemToArray(fl_json_follow(result, "merged.warnings"), fl_json_new_text(warning));
    return sweep;
}

static void add_sweeps(cJSON *result, const GArray *slots)
{
    g_autoptr(cJSON) sweeps = cJSON_CreateArray();
    bool has_jdks = false;

    for (guint i = 0; i < slots->len; i++) {
        const struct fl_slot *slot = &g_array_index(slots, struct fl_slot, i);
        const cJSON *lists = fl_json_get(slot->outlined, "sweep");
        if (slot->starts_scenario && lists->child)
            cJSON_AddItemToArray(sweeps, describe_sweep(result, lists, (int)i));
        has_jdks |= fl_json_get(lists, "jdk") != NULL;
    }
    if (sweeps->child)
        fl_json_put(result, "sweeps", g_steal_pointer(&sweeps));
    if (has_jdks)
        fl_json_put(result, "matrix", fl_matrix_describe(fl_json_get(result, "scenarios")));
}

static void list_shards(cJSON *records, const GPtrArray *chosen)
{
    static const char *const kept[] = {"verdict", "complete", "abort", "started",       "duration",
                                       "command", "seed",     "host",  "host_activity", NULL};

    for (guint i = 0; i < chosen->len; i++) {
        const struct fl_stored_shard *shard = chosen->pdata[i];
        if (!shard)
            continue;
        cJSON *record = fl_json_append_object(records);
        fl_json_put_number(record, "index", shard->index);
        fl_json_put_text(record, "folder", shard->folder);
        copy_known(record, shard->result, kept);
    }
}

/* The run lasts from the first shard's start to the last one's end. */
static void add_shared_facts(cJSON *result, const cJSON *records)
{
    const cJSON *seed = fl_json_get(fl_json_first(records), "seed");
    double first_start = INFINITY;
    double last_end = -INFINITY;

    FL_JSON_EACH (record, records) {
        double start = fl_result_start(record);
        if (start < first_start)
            copy_known(result, record, (const char *[]){"started", NULL});
        first_start = fmin(first_start, start);
        last_end = fmax(last_end, start + fl_json_number(record, "duration", NAN));
        seed = cJSON_Compare(seed, fl_json_get(record, "seed"), true) ? seed : NULL;
        if (!fl_json_get(result, "abort"))
            copy_known(result, record, (const char *[]){"abort", NULL});
    }
    if (isfinite(last_end - first_start))
        fl_json_put_number(result, "duration", last_end - first_start);
    if (seed)
        fl_json_put_copy(result, "seed", seed);
    fl_json_put(result, "host", fl_hosts_shared(records));
}

static void add_leftovers(cJSON *result, const GPtrArray *shards)
{
    cJSON *leftovers = cJSON_AddArrayToObject(result, "leftovers");

    for (guint i = 0; i < shards->len; i++) {
        const struct fl_stored_shard *shard = shards->pdata[i];
        const char *host = fl_json_string(fl_json_get(shard->result, "host"), "name");
        FL_JSON_EACH (leftover, fl_json_get(shard->result, "leftovers")) {
            g_autofree char *placed =
                g_strdup_printf("on %s (shard %d), %s", host ? host : "its host", shard->index,
                                leftover->valuestring);
            cJSON_AddItemToArray(leftovers, fl_json_new_text(placed));
        }
    }
}

enum fl_verdict fl_shard_join(const fl_shard_set *set, cJSON *result)
{
    cJSON *merged = cJSON_AddObjectToObject(result, "merged");

    if (set->count)
        copy_known(merged,
                   fl_json_get(((struct fl_stored_shard *)set->shards->pdata[0])->result, "shard"),
                   (const char *[]){"count", "plan", NULL});
    enum fl_verdict verdict = fl_roll_call(set, result);
    list_shards(cJSON_AddArrayToObject(merged, "shards"), set->chosen);
    cJSON_AddArrayToObject(merged, "warnings");
    add_shared_facts(result, fl_json_get(merged, "shards"));
    add_entries(result, set);
    add_sweeps(result, set->slots);
    add_leftovers(result, set->shards);
    return verdict;
}
