#include "core/shard/plan.h"

#include "core/scenario/assign.h"
#include "core/scenario/scenario.h"
#include "lib/secrets.h"
#include "lib/text.h"

/* Enough to notice a difference, and too few to confirm a guess at a password. */
static const int MASKED_DIGEST_DIGITS = 4;

bool fl_shard_parse(const char *text, struct fl_shard *ret_shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    guint64 index;
    guint64 count;

    if (strchr(text, '$'))
        return fl_fail(error,
                       "--shard %s holds a variable that was not expanded; Kubernetes expands "
                       "$(NAME) only if the container's env has NAME, so add it there",
                       text);
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, G_MAXINT, &index, NULL) ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, FL_SHARDS_MAX, &count, NULL))
        return fl_fail(error,
                       "--shard %s will not do; write I/N, as in 0/3, with N from 1 to the limit "
                       "of %d",
                       text, FL_SHARDS_MAX);
    if (index >= count)
        return fl_fail(error,
                       "--shard %s is past the last; shards count from 0, so give 0/%d to %d/%d",
                       text, (int)count, (int)count - 1, (int)count);
    *ret_shard = (struct fl_shard){(int)index, (int)count};
    return true;
}

/*
 * Each shard gets as many points as dealing in turn would give it, which spreads a slow scenario
 * too. But they are neighbors, so that most steps of a sweep compare a machine with itself.
 */
int fl_shard_owner(int shard_count, int first_entry, int point_index, int point_count)
{
    int size = point_count / shard_count;
    int larger_blocks = point_count % shard_count;
    int block = point_index < larger_blocks * (size + 1) ? point_index / (size + 1)
                                                         : (point_index - larger_blocks) / size;

    return (first_entry + block) % shard_count;
}

static void append_json(GString *text, const cJSON *tree)
{
    g_autofree char *json = cJSON_PrintUnformatted(tree);

    g_string_append_printf(text, "%s\n", json);
}

/* They are taken as typed, so a ${env:NAME} stands for whatever secret each host has. */
void fl_shard_gather_masked(GString *masked_values, const char *path, const GString *text,
                            char *const *assignments)
{
    g_autoptr(fl_document) document = fl_document_new(path);
    g_autoptr(cJSON) typed = fl_file_parse(document, path, text, NULL);
    g_autoptr(cJSON) shown = cJSON_Duplicate(typed, true);

    fl_secrets_mask_settings(shown);
    if (typed && !cJSON_Compare(typed, shown, true))
        append_json(masked_values, typed);
    for (; assignments && *assignments; assignments++) {
        g_autofree char *masked = fl_assignment_masked(*assignments);
        if (strstr(masked, FL_MASK))
            g_string_append_printf(masked_values, "%s\n", *assignments);
    }
}

static char *hash_plan(const GPtrArray *scenarios, const GString *masked_values)
{
    g_autofree char *masked_digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, masked_values->str, -1);
    g_autoptr(GString) plan = g_string_new_len(masked_digest, MASKED_DIGEST_DIGITS);

    for (guint i = 0; i < scenarios->len; i++) {
        const fl_scenario *scenario = scenarios->pdata[i];
        append_json(plan, scenario->shown);
        append_json(plan, scenario->point);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, plan->str, -1);
}

/* From this, `merge` puts the entries in order and names those that no shard brought. */
static void outline_scenario(cJSON *outlined, const fl_scenario *scenario)
{
    fl_json_put_text(outlined, "name", scenario->name);
    fl_json_put_copy(outlined, "sweep", scenario->sweep);
    cJSON *arms = cJSON_AddArrayToObject(outlined, "arms");
    for (guint i = 0; i < scenario->arms->len; i++)
        cJSON_AddItemToArray(arms, fl_json_new_text(((fl_arm *)scenario->arms->pdata[i])->name));
}

cJSON *fl_shard_describe(struct fl_shard shard, const GPtrArray *scenarios,
                         const GString *masked_values)
{
    g_autofree char *hash = hash_plan(scenarios, masked_values);
    cJSON *record = cJSON_CreateObject();

    fl_json_put_number(record, "index", shard.index);
    fl_json_put_number(record, "count", shard.count);
    fl_json_put_text(record, "plan", hash);
    fl_json_put_number(record, "plan_entries", scenarios->len);
    cJSON *outline = cJSON_AddArrayToObject(record, "outline");
    for (guint i = 0; i < scenarios->len; i++)
        if (((const fl_scenario *)scenarios->pdata[i])->point_index == 0)
            outline_scenario(fl_json_append_object(outline), scenarios->pdata[i]);
    return record;
}

void fl_shard_select(struct fl_shard shard, GPtrArray *scenarios)
{
    for (int i = (int)scenarios->len - 1; i >= 0; i--) {
        const fl_scenario *scenario = scenarios->pdata[i];
        if (fl_shard_owner(shard.count, i - scenario->point_index, scenario->point_index,
                           scenario->point_count) != shard.index)
            g_ptr_array_remove_index(scenarios, (guint)i);
    }
}
