#include "core/shard/roll.h"

#include "lib/text.h"

enum {
    NAMED_MAX = 20
};

/* "shard 1 is missing", or "shards 1 and 2 are missing"; nothing for an empty list. */
static void add_clause(GPtrArray *clauses, const char *noun, const cJSON *list, const char *state)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    int count = cJSON_GetArraySize(list);

    FL_JSON_EACH (item, list)
        if (names->len < NAMED_MAX)
            g_ptr_array_add(names, fl_json_to_text(item));
    if (count > NAMED_MAX)
        g_ptr_array_add(names, g_strdup_printf("%d more", count - NAMED_MAX));
    g_autofree char *joined = fl_join_words(names, "and");
    if (count)
        g_ptr_array_add(clauses, g_strdup_printf("%s%s %s %s %s", noun, count > 1 ? "s" : "",
                                                 joined, count > 1 ? "are" : "is", state));
}

static enum fl_verdict list_culprits(const fl_shard_set *set, cJSON *merged)
{
    cJSON *missing = cJSON_AddArrayToObject(merged, "missing");
    cJSON *duplicate = cJSON_AddArrayToObject(merged, "duplicate");
    cJSON *unfinished = cJSON_AddArrayToObject(merged, "unfinished");
    cJSON *empty_folders = cJSON_AddArrayToObject(merged, "empty_folders");
    enum fl_verdict whole = FL_MET;

    for (int index = 0; index < set->count; index++) {
        enum fl_verdict verdict = FL_MET;
        int copies = 0;
        for (guint i = 0; i < set->shards->len; i++) {
            const struct fl_stored_shard *shard = set->shards->pdata[i];
            copies += shard->index == index;
            verdict = shard->index == index ? fl_verdict_worse(verdict, shard->verdict) : verdict;
        }
        if (copies != 1)
            cJSON_AddItemToArray(copies ? duplicate : missing, cJSON_CreateNumber(index));
        if (verdict == FL_ABORTED)
            cJSON_AddItemToArray(unfinished, cJSON_CreateNumber(index));
        whole = fl_verdict_worse(whole, verdict);
    }
    for (guint i = 0; i < set->empty_folders->len; i++)
        cJSON_AddItemToArray(empty_folders, fl_json_new_text(set->empty_folders->pdata[i]));
    return whole;
}

enum fl_verdict fl_roll_call(const fl_shard_set *set, cJSON *result)
{
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    cJSON *merged = fl_json_get(result, "merged");
    enum fl_verdict verdict = list_culprits(set, merged);

    add_clause(clauses, "shard", fl_json_get(merged, "missing"), "missing");
    add_clause(clauses, "shard", fl_json_get(merged, "duplicate"), "there more than once");
    add_clause(clauses, "shard", fl_json_get(merged, "unfinished"), "unfinished");
    add_clause(clauses, "the folder", fl_json_get(merged, "empty_folders"),
               "without a result.json");
    fl_json_put_flag(result, "complete", clauses->len == 0);
    if (clauses->len) {
        g_ptr_array_add(clauses, NULL);
        g_autofree char *reason = g_strjoinv("; ", (char **)clauses->pdata);
        fl_json_put_text(result, "reason", reason);
        verdict = fl_verdict_worse(verdict, FL_VERDICT_ERROR);
    }
    fl_json_put_text(result, "verdict", fl_verdict_name(verdict));
    return verdict;
}
