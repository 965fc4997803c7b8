#include "core/compare/stored.h"

#include "core/compare/changes.h"
#include "lib/result_file.h"
#include "lib/text.h"
#include "reports/sentences.h"

cJSON *fl_stored_load_run(const char *path, GError **error)
{
    g_autoptr(cJSON) result = fl_result_read(path, error);
    const char *kind = fl_json_string(result, "kind");

    if (!result || fl_streq(kind, "run"))
        return g_steal_pointer(&result);
    (void)fl_fail(error,
                  "%s is the result of a %s, which has two sides; name one of `faultlab run`", path,
                  kind);
    return NULL;
}

static void warn(cJSON *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void warn(cJSON *result, const char *format, ...)
{
    cJSON *warnings = fl_json_follow(result, "comparison.warnings");
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *warning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!fl_json_has_string(warnings, warning))
        cJSON_AddItemToArray(warnings, fl_json_new_text(warning));
}

static cJSON *copy_without(const cJSON *object, const char *const *keys)
{
    cJSON *copy = cJSON_CreateObject();

    FL_JSON_EACH_KEY (member, object)
        if (!g_strv_contains(keys, member->string))
            fl_json_put_copy(copy, member->string, member);
    return copy;
}

static void warn_of_differences(cJSON *result, const char *subject, const cJSON *old,
                                const cJSON *new, const char *const *ignored)
{
    g_autoptr(cJSON) before = copy_without(old, ignored);
    g_autoptr(cJSON) after = copy_without(new, ignored);

    if (cJSON_Compare(before, after, true))
        return;
    g_autofree char *was = fl_sentence_differences(before, after);
    g_autofree char *is = fl_sentence_differences(after, before);
    warn(result, "%s, which may explain a change: the old has %.400s; the new has %.400s", subject,
         was, is);
}

static void add_pair(cJSON *result, const cJSON *old, const cJSON *new, const cJSON *const runs[2],
                     char *const paths[2])
{
    static const char *const unmeasured[] = {"jdk",        "trials", "max_trials", "title",
                                             "tags",       "source", "$schema",    "description",
                                             "trial_time", NULL};
    g_autofree char *subject =
        g_strdup_printf("the scenario %s differs", fl_json_string(new, "name"));

    /* A missing shard's entry has a status, and neither a host nor a scenario. */
    if (!fl_json_get(old, "status") && !fl_json_get(new, "status")) {
        warn_of_differences(result, "the hosts differ", fl_result_host(old, runs[0]),
                            fl_result_host(new, runs[1]), (const char *[]){"load", NULL});
        warn_of_differences(result, subject, fl_json_get(old, "scenario"),
                            fl_json_get(new, "scenario"), unmeasured);
    }
    for (int side = 0; side < 2; side++) {
        cJSON *entry = cJSON_Duplicate(side ? new : old, true);
        fl_json_put_text(entry, "side", side ? "to" : "from");
        fl_json_put_text(entry, "stored_in", paths[side]);
        cJSON_AddItemToArray(fl_json_get(result, "scenarios"), entry);
    }
}

static void add_loner(cJSON *result, const cJSON *entry, const char *side)
{
    warn(result, "the scenarios differ: only the %s result has %s%s", side,
         fl_json_string(entry, "name"),
         fl_json_first(fl_json_get(entry, "point")) ? " at some values of its sweep" : "");
    fl_change_say(fl_change_add(fl_json_get(result, "changes"), FL_NOT_COMPARED, entry, NULL, NULL),
                  "Only the %s result has it.", side);
}

static gboolean is_counterpart(const void *left, const void *right)
{
    return fl_streq(fl_json_string(left, "name"), fl_json_string(right, "name")) &&
           cJSON_Compare(fl_json_get(left, "point"), fl_json_get(right, "point"), true);
}

void fl_stored_pair_up(const cJSON *const runs[2], char *const paths[2], cJSON *result)
{
    g_autoptr(GPtrArray) unpaired = g_ptr_array_new();
    guint index;

    for (int side = 0; side < 2; side++) {
        if (!fl_json_flag(runs[side], "complete"))
            warn(result, "the run in %s did not finish", paths[side]);
        if (fl_json_get(runs[side], "shard"))
            warn(result, "%s is only one shard of a run; merge the shards first", paths[side]);
    }
    FL_JSON_EACH (old, fl_json_get(runs[0], "scenarios"))
        g_ptr_array_add(unpaired, old);
    FL_JSON_EACH (new, fl_json_get(runs[1], "scenarios"))
        if (g_ptr_array_find_with_equal_func(unpaired, new, is_counterpart, &index))
            add_pair(result, g_ptr_array_remove_index(unpaired, index), new, runs, paths);
        else
            add_loner(result, new, "new");
    for (guint i = 0; i < unpaired->len; i++)
        add_loner(result, unpaired->pdata[i], "old");
}
