#include "reports/changes.h"

#include "lib/text.h"
#include "reports/entries.h"
#include "reports/sentences.h"

/* The last part of its name, if that tells it from the other side's. */
static const char *name_image(const cJSON *side, const cJSON *other_side)
{
    const char *image = fl_json_string(side, "image");
    const char *other = fl_json_string(other_side, "image");
    const char *last = image ? strrchr(image, '/') : NULL;

    return last && other && !g_str_has_suffix(other, last) ? last + 1 : image;
}

static char *describe_side(const cJSON *side, const cJSON *other_side)
{
    const char *image = name_image(side, other_side);
    const char *ground = image ? image : fl_json_string(side, "jdk");
    const char *kind = image ? "image " : "JDK ";
    const char *arm = fl_json_string(side, "arm");

    if (fl_json_string(side, "result"))
        return g_strdup(fl_json_string(side, "result"));
    return g_strconcat(arm ? "arm " : "", arm ? arm : "", arm && ground ? " on " : "",
                       ground ? kind : "", ground, NULL);
}

char *fl_changes_title(const cJSON *result)
{
    const cJSON *old = fl_json_follow(result, "comparison.from");
    const cJSON *new = fl_json_follow(result, "comparison.to");
    g_autofree char *from = describe_side(old, new);
    g_autofree char *to = describe_side(new, old);

    return g_strdup_printf("From %s to %s", from, to);
}

char *fl_changes_extent(const cJSON *result)
{
    int pairs = fl_entries_all(result).count / 2;
    int trials = 0;

    FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
        trials += fl_result_count_trials(entry);
    double compared = fl_json_number(fl_json_get(result, "comparison"), "compared", 0);
    bool is_unchanged = compared > 0 && !fl_json_first(fl_json_get(result, "changes"));
    return g_strdup_printf("Compared %.0f of %d scenario%s, in %d trials.%s", compared, pairs,
                           pairs == 1 ? "" : "s", trials, is_unchanged ? " Nothing changed." : "");
}

const char *fl_changes_mark(const cJSON *change)
{
    static const char *const marks[FL_ABORTED + 1] = {
        [FL_NOT_MET] = "fails", [FL_INCONCLUSIVE] = "unsure", [FL_VERDICT_ERROR] = "error"};
    const char *mark = marks[(int)fl_json_number(change, "exit", FL_MET)];
    const char *kind = fl_json_string(change, "change");

    if (mark || fl_json_get(change, "accepted"))
        return mark ? mark : "accepted";
    if (fl_streq(kind, "incident_cured") || fl_streq(kind, "metric_better"))
        return "better";
    return fl_json_flag(change, "advisory") ? "advice" : "note";
}

bool fl_changes_is_blocking(const cJSON *change)
{
    return fl_json_number(change, "exit", FL_MET) != FL_MET;
}

char *fl_changes_label(const cJSON *change)
{
    const char *scenario = fl_json_string(change, "scenario");

    return fl_sentence_label(scenario ? scenario : "the comparison", fl_json_get(change, "point"));
}

char *fl_changes_pair_label(const cJSON *old)
{
    g_autoptr(cJSON) point = fl_result_swept(old);

    return fl_sentence_label(fl_json_string(old, "name"), point);
}

/* An undecided metric that does not hold up the gate. */
static bool is_harmless_doubt(const cJSON *change)
{
    return fl_json_get(change, "could_hide") && !fl_json_get(change, "accepted") &&
           !fl_changes_is_blocking(change);
}

/* An array of arrays, each of the changes that agree on these keys, in the order of their first. */
static GPtrArray *partition(const GPtrArray *changes, const char *const *keys)
{
    g_autoptr(GHashTable) by_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (guint i = 0; i < changes->len; i++) {
        g_autoptr(cJSON) values = cJSON_CreateObject();
        for (const char *const *key = keys; *key; key++)
            fl_json_put_copy(values, *key, fl_json_get(changes->pdata[i], *key));
        char *identity = cJSON_PrintUnformatted(values);
        GPtrArray *part = g_hash_table_lookup(by_values, identity);
        if (!part) {
            part = g_ptr_array_new();
            g_ptr_array_add(parts, part);
        }
        g_hash_table_insert(by_values, identity, part);
        g_ptr_array_add(part, changes->pdata[i]);
    }
    return parts;
}

static char *describe_places(const GPtrArray *changes)
{
    g_autoptr(GPtrArray) parts = partition(changes, (const char *[]){"scenario", "point", NULL});
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < parts->len; i++) {
        const GPtrArray *part = parts->pdata[i];
        const cJSON *first = part->pdata[0];
        g_autoptr(GPtrArray) arms = g_ptr_array_new();
        if (!fl_json_string(first, "scenario"))
            continue;
        for (guint j = 0; j < part->len; j++) {
            char *arm = (char *)fl_json_string(part->pdata[j], "arm");
            if (arm && !g_ptr_array_find_with_equal_func(arms, arm, g_str_equal, NULL))
                g_ptr_array_add(arms, arm);
        }
        g_autofree char *label = fl_changes_label(first);
        g_autofree char *names = fl_join_words(arms, "and");
        g_string_append_printf(text, arms->len ? "%s%s (%s)" : "%s%s%s", text->len ? "; " : "",
                               label, names);
    }
    return g_string_free(text, false);
}

static void free_group(void *group)
{
    g_free(((struct fl_change_group *)group)->places);
    g_free(group);
}

static int by_effect(const void *left, const void *right)
{
    enum fl_verdict a = (enum fl_verdict)fl_json_number(*(cJSON *const *)left, "exit", FL_MET);
    enum fl_verdict b = (enum fl_verdict)fl_json_number(*(cJSON *const *)right, "exit", FL_MET);

    if (a == b)
        return 0;
    return fl_verdict_worse(a, b) == a ? -1 : 1;
}

GPtrArray *fl_changes_group(const cJSON *result, const char *section)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);

    FL_JSON_EACH (change, fl_json_get(result, "changes"))
        if ((!section || fl_streq(fl_json_string(change, "section"), section)) &&
            !is_harmless_doubt(change))
            g_ptr_array_add(changes, change);
    g_ptr_array_sort(changes, by_effect);
    g_autoptr(GPtrArray) parts =
        partition(changes, (const char *[]){"sentence", "exit", "old", "new", "accepted", NULL});
    for (guint i = 0; i < parts->len; i++) {
        const GPtrArray *part = parts->pdata[i];
        struct fl_change_group group = {part->pdata[0], (int)part->len, describe_places(part)};
        g_ptr_array_add(groups, g_memdup2(&group, sizeof group));
    }
    return groups;
}

GPtrArray *fl_changes_doubts(const cJSON *result)
{
    g_autoptr(GPtrArray) doubts = g_ptr_array_new();
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    FL_JSON_EACH (change, fl_json_get(result, "changes"))
        if (is_harmless_doubt(change))
            g_ptr_array_add(doubts, change);
    g_autoptr(GPtrArray) parts =
        partition(doubts, (const char *[]){"scenario", "point", "arm", NULL});
    for (guint i = 0; i < parts->len; i++) {
        const GPtrArray *part = parts->pdata[i];
        g_autofree char *place = describe_places(part);
        GString *line = g_string_new(place);
        for (guint j = 0; j < part->len; j++)
            g_string_append_printf(line, "%s%s %s", j ? ", " : ": ",
                                   fl_json_string(part->pdata[j], "metric"),
                                   fl_json_string(part->pdata[j], "could_hide"));
        g_ptr_array_add(lines, g_string_free(line, false));
    }
    return lines;
}
