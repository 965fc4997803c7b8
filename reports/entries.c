#include "reports/entries.h"

#include "lib/text.h"
#include "reports/sentences.h"

enum {
    SUBJECT_NAMES_MAX = 3
};

static const enum fl_verdict WORST_FIRST[] = {
    FL_VERDICT_ERROR, FL_NOT_MET, FL_INCONCLUSIVE, FL_ABORTED, FL_VERDICT_UNSUPPORTED, FL_MET};

struct fl_points fl_entries_all(const cJSON *result)
{
    const cJSON *entries = fl_json_get(result, "scenarios");

    return (struct fl_points){fl_json_first(entries), cJSON_GetArraySize(entries)};
}

int fl_entries_count_working_arms(const cJSON *entry)
{
    int count = 0;

    FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
        count += fl_result_arm_works(arm);
    return count;
}

const cJSON *fl_entries_fullest(struct fl_points points)
{
    const cJSON *fullest = points.first;

    for (const cJSON *entry = points.first; points.count-- > 0; entry = entry->next)
        if (fl_entries_count_working_arms(entry) > fl_entries_count_working_arms(fullest))
            fullest = entry;
    return fullest;
}

GPtrArray *fl_entries_worst_first(const cJSON *result)
{
    GPtrArray *sorted = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(WORST_FIRST); i++)
        FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
            if (fl_result_has_verdict(entry, WORST_FIRST[i]))
                g_ptr_array_add(sorted, entry);
    return sorted;
}

GStrv fl_entries_distinct_names(const cJSON *result)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    FL_JSON_EACH (entry, fl_json_get(result, "scenarios")) {
        const char *name = fl_json_string(entry, "name");
        g_autofree char *label = fl_sentence_label(name, fl_json_get(entry, "point"));
        g_autofree char *identity = g_strjoin("\n", label, fl_json_string(entry, "side"), NULL);
        char *key = fl_printable(identity);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(uses, key)) + 1;
        g_hash_table_insert(uses, key, GINT_TO_POINTER(count));
        g_autofree char *numbered = g_strdup_printf("%s.%d", name, count);
        g_strv_builder_add(names, count > 1 ? numbered : name);
    }
    return g_strv_builder_end(names);
}

char *fl_entries_subject(const cJSON *result)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    FL_JSON_EACH (entry, fl_json_get(result, "scenarios")) {
        char *name = (char *)fl_json_string(entry, "name");
        if (g_hash_table_add(seen, name) && names->len < SUBJECT_NAMES_MAX)
            g_ptr_array_add(names, name);
    }
    g_autofree char *more = g_strdup_printf("%u more", g_hash_table_size(seen) - names->len);
    if (g_hash_table_size(seen) > names->len)
        g_ptr_array_add(names, more);
    return fl_join_words(names, "and");
}

char *fl_entries_tally(const cJSON *result)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; i < G_N_ELEMENTS(WORST_FIRST); i++) {
        int count = 0;
        FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
            count += fl_result_has_verdict(entry, WORST_FIRST[i]);
        if (count)
            g_ptr_array_add(parts,
                            g_strdup_printf("%d %s", count, fl_verdict_name(WORST_FIRST[i])));
    }
    return fl_join_words(parts, "and");
}

static void gather_caveats(cJSON *all, const cJSON *entry)
{
    cJSON *notes = fl_json_get(all, "notes");
    bool has_other_jdks = fl_json_get(entry, "side") || fl_json_follow(entry, "point.jdk");

    FL_JSON_EACH_KEY (simulation, fl_json_get(entry, "simulations"))
        fl_json_put_copy(fl_json_ensure_object(all, "simulations"), simulation->string, simulation);
    FL_JSON_EACH (note, fl_json_get(entry, "notes"))
        if (!fl_json_has_string(notes, note->valuestring) &&
            !(has_other_jdks && strstr(note->valuestring, FL_NOTE_UNAFFECTED)))
            cJSON_AddItemToArray(notes, cJSON_Duplicate(note, false));
}

cJSON *fl_entries_caveats(struct fl_points points)
{
    cJSON *all = cJSON_CreateObject();

    cJSON_AddArrayToObject(all, "notes");
    for (const cJSON *entry = points.first; points.count-- > 0; entry = entry->next)
        if (fl_result_count_trials(entry) > 0)
            gather_caveats(all, entry);
    return all;
}

static void add_image(cJSON *sentences, const cJSON *owner)
{
    const cJSON *image = fl_json_get(owner, "image");
    const char *jdk = fl_json_string(fl_json_get(owner, "jdk"), "version");

    if (!fl_json_string(image, "reference") || !fl_json_string(image, "digest"))
        return;
    g_autofree char *sentence =
        g_strconcat(fl_json_string(image, "reference"), jdk ? ", with JDK " : "", jdk ? jdk : "",
                    jdk ? ", is " : " is ", fl_json_string(image, "digest"), NULL);
    if (!fl_json_has_string(sentences, sentence))
        cJSON_AddItemToArray(sentences, cJSON_CreateString(sentence));
}

cJSON *fl_entries_images(struct fl_points points)
{
    cJSON *sentences = cJSON_CreateArray();

    for (const cJSON *entry = points.first; points.count-- > 0; entry = entry->next)
        FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
            add_image(sentences, arm);
            FL_JSON_EACH (dependency, fl_json_get(arm, "dependencies"))
                add_image(sentences, dependency);
        }
    return sentences;
}

const char *fl_entries_culprit(const cJSON *trial)
{
    static const char *const keys[] = {"failed_neighbor", "failed_dependency", "failed_command"};

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (fl_json_get(trial, keys[i]))
            return keys[i] + strlen("failed_");
    return "workload";
}

const cJSON *fl_entries_first_with_findings(const cJSON *arm, int *ret_count)
{
    const cJSON *first = NULL;

    *ret_count = 0;
    FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
        if (fl_json_first(fl_json_get(trial, "findings")) && (*ret_count)++ == 0)
            first = trial;
    return first;
}

const cJSON *fl_entries_first_showing(const cJSON *entry, const char *shows)
{
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        if (fl_result_shows(expectation, shows))
            return expectation;
    return NULL;
}

bool fl_entries_misses(const cJSON *entry, const char *shows)
{
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        if (fl_result_shows(expectation, shows) && fl_result_has_verdict(expectation, FL_NOT_MET))
            return true;
    return false;
}

const char *fl_entries_target_finding(const cJSON *arm)
{
    return fl_json_string(fl_json_get(arm, "target"), "finding");
}
