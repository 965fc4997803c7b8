#include "core/shard/set.h"

#include "core/scenario/fields.h"
#include "core/scenario/sweep.h"
#include "core/shard/plan.h"
#include "lib/result_file.h"
#include "lib/text.h"

#include <errno.h>
#include <unistd.h>

static void free_shard(void *data)
{
    struct fl_stored_shard *shard = data;

    g_free(shard->folder);
    cJSON_Delete(shard->result);
    g_free(shard);
}

static void clear_slot(void *slot)
{
    cJSON_Delete(((struct fl_slot *)slot)->point);
}

fl_shard_set *fl_shard_set_new(void)
{
    fl_shard_set *set = g_new0(fl_shard_set, 1);

    set->shards = g_ptr_array_new_with_free_func(free_shard);
    set->chosen = g_ptr_array_new();
    set->empty_folders = g_ptr_array_new_with_free_func(g_free);
    set->slots = g_array_new(false, false, sizeof(struct fl_slot));
    g_array_set_clear_func(set->slots, clear_slot);
    return set;
}

void fl_shard_set_free(fl_shard_set *set)
{
    g_array_unref(set->slots);
    g_ptr_array_unref(set->empty_folders);
    g_ptr_array_unref(set->chosen);
    g_ptr_array_unref(set->shards);
    g_free(set);
}

static bool refuse_damaged(const struct fl_stored_shard *shard, const char *place, GError **error)
{
    return fl_fail(error, "%s/result.json: %s is damaged; restore the file, or run the shard again",
                   shard->folder, place);
}

static cJSON *point_at(const cJSON *sweep, int index)
{
    cJSON *point = cJSON_CreateObject();

    FL_JSON_EACH_KEY (list, sweep)
        fl_json_put_copy(point, list->string, fl_sweep_value_at(list, index));
    return point;
}

static bool add_slots(fl_shard_set *set, const cJSON *outlined)
{
    const cJSON *sweep = fl_json_get(outlined, "sweep");
    int first = (int)set->slots->len;
    double points = 1;

    FL_JSON_EACH (list, sweep)
        points *= cJSON_GetArraySize(list);
    if (!(points >= 1 && points <= FL_SWEEP_POINTS_MAX && first + points <= FL_TRIALS_MAX))
        return false;
    for (int i = 0; i < points; i++) {
        struct fl_slot slot = {outlined, point_at(sweep, i), i == 0,
                               fl_shard_owner(set->count, first, i, (int)points)};
        g_array_append_val(set->slots, slot);
    }
    return true;
}

static bool adopt_plan(fl_shard_set *set, const struct fl_stored_shard *shard, GError **error)
{
    const cJSON *record = fl_json_get(shard->result, "shard");

    set->count = (int)fl_json_number(record, "count", 1);
    if (set->count > FL_SHARDS_MAX)
        return refuse_damaged(shard, "shard.count", error);
    g_ptr_array_set_size(set->chosen, set->count);
    FL_JSON_EACH (outlined, fl_json_get(record, "outline"))
        if (!add_slots(set, outlined))
            return refuse_damaged(shard, "shard.outline", error);
    return (set->slots->len && set->slots->len == fl_json_number(record, "plan_entries", 0)) ||
           refuse_damaged(shard, "shard.outline", error);
}

static bool agree(const struct fl_stored_shard *left, const struct fl_stored_shard *right,
                  const char *path)
{
    return cJSON_Compare(fl_json_follow(left->result, path), fl_json_follow(right->result, path),
                         true);
}

static bool check_same_plan(const struct fl_stored_shard *first,
                            const struct fl_stored_shard *shard, GError **error)
{
    static const char *const rules[][2] = {
        {"version", "different versions of faultlab; run every shard with the same one"},
        {"shard.plan", "different plans; give every shard the same scenarios in the same order, "
                       "and the same --set, --sweep, --jdk, --tag and --trials"},
        {"shard.count", "different splits; give every shard the same N in --shard I/N"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (!agree(first, shard, rules[i][0]))
            return fl_fail(error, "%s and %s are shards of %s", first->folder, shard->folder,
                           rules[i][1]);
    return agree(first, shard, "shard.outline") || refuse_damaged(shard, "shard.outline", error);
}

/* Even a killed shard lists all its entries, so one that lacks any has been edited. */
static bool has_its_entries(const fl_shard_set *set, const struct fl_stored_shard *shard)
{
    const cJSON *entry = fl_json_first(fl_json_get(shard->result, "scenarios"));

    for (guint i = 0; i < set->slots->len; i++) {
        const struct fl_slot *slot = &g_array_index(set->slots, struct fl_slot, i);
        if (slot->owner != shard->index)
            continue;
        if (!entry ||
            !fl_streq(fl_json_string(entry, "name"), fl_json_string(slot->outlined, "name")) ||
            !cJSON_Compare(fl_json_get(entry, "point"), slot->point, true))
            return false;
        entry = entry->next;
    }
    return !entry;
}

static enum fl_verdict worst_in(const cJSON *result)
{
    enum fl_verdict verdict =
        fl_json_flag(result, "complete") ? fl_result_verdict(result) : FL_ABORTED;

    FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
        verdict = fl_verdict_worse(verdict, fl_result_verdict(entry));
    return verdict;
}

bool fl_shard_set_add(fl_shard_set *set, const char *folder, cJSON *result, GError **error)
{
    struct fl_stored_shard *shard = g_new(struct fl_stored_shard, 1);
    const cJSON *record = fl_json_get(result, "shard");

    *shard = (struct fl_stored_shard){g_strdup(folder), result,
                                      (int)fl_json_number(record, "index", 0), worst_in(result)};
    g_ptr_array_add(set->shards, shard);
    if (!record || !fl_streq(fl_json_string(result, "kind"), "run"))
        return fl_fail(error, "%s is %s; name only folders that `faultlab run --shard I/N` wrote",
                       folder, fl_json_get(result, "merged") ? "merged already" : "not a shard");
    if (set->shards->len == 1 ? !adopt_plan(set, shard, error)
                              : !check_same_plan(set->shards->pdata[0], shard, error))
        return false;
    if (!has_its_entries(set, shard))
        return refuse_damaged(shard, "the list of scenarios", error);

    const struct fl_stored_shard *rival = set->chosen->pdata[shard->index];
    if (!rival || fl_verdict_worse(rival->verdict, shard->verdict) != rival->verdict)
        set->chosen->pdata[shard->index] = shard;
    return true;
}

bool fl_shard_set_read(fl_shard_set *set, const char *path, GError **error)
{
    g_autofree char *file = fl_result_file_in(path);
    g_autofree char *folder = g_path_get_dirname(file);

    /* A pod that never started has not even made its folder. */
    if (access(file, F_OK) < 0 && errno == ENOENT) {
        g_ptr_array_add(set->empty_folders, g_strdup(path));
        return true;
    }
    cJSON *result = fl_result_read(file, error);
    return result && fl_shard_set_add(set, folder, result, error);
}
