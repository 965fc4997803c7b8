#include "reports/change_answers.h"

#include "lib/text.h"
#include "reports/changes.h"
#include "reports/layout.h"

static bool is_worsened_figure(const cJSON *change)
{
    return fl_changes_is_blocking(change) &&
           (fl_json_get(change, "new") || fl_json_get(change, "ratio"));
}

static bool is_decision(const cJSON *change)
{
    return fl_streq(fl_json_string(change, "section"), "decisions");
}

static bool is_improvement(const cJSON *change)
{
    return fl_streq(fl_changes_mark(change), "better");
}

/* The first of the groups that are wanted, or NULL; and how many there are. */
static const struct fl_change_group *find(const GPtrArray *groups,
                                          bool (*is_wanted)(const cJSON *change), int *ret_count)
{
    const struct fl_change_group *first = NULL;

    *ret_count = 0;
    for (guint i = 0; i < groups->len; i++) {
        const struct fl_change_group *group = groups->pdata[i];
        if (is_wanted(group->first) && (*ret_count)++ == 0)
            first = group;
    }
    return first;
}

static void append_sentence(GString *text, const char *sentence)
{
    if (sentence)
        g_string_append_printf(text, g_str_has_suffix(sentence, ".") ? " %s" : " %s.", sentence);
}

/* It is one of `count` such groups. Either text may be NULL. */
static char *describe(const struct fl_change_group *group, const char *sentence,
                      const char *figures, int count)
{
    GString *text = g_string_new(NULL);

    append_sentence(text, sentence);
    append_sentence(text, figures);
    if (group->places[0])
        g_string_append_printf(text, " That is in %s.", group->places);
    if (count > 1)
        g_string_append_printf(text, " It is the first of %d such changes.", count);
    return g_string_free(text, false);
}

static const char *sentence_of(const struct fl_change_group *group)
{
    return fl_json_string(group->first, "sentence");
}

/* Each side's collector is the one decision that every plugin which looks inside a JVM records. */
static bool has_decisions(const cJSON *result)
{
    FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
        FL_JSON_EACH (
            arm, fl_streq(fl_json_string(entry, "side"), "to") ? fl_json_get(entry, "arms") : NULL)
            if (fl_json_follow(arm, "summary.collector"))
                return true;
    return false;
}

/* Neither repeats the sentence of `worst`, which has been told. */
static void add_size_and_cause(GPtrArray *answers, const cJSON *result, const GPtrArray *groups,
                               const struct fl_change_group *worst)
{
    int count;
    const struct fl_change_group *figure = find(groups, is_worsened_figure, &count);
    const struct fl_change_group *decision = find(groups, is_decision, &count);
    const char *figures = figure ? fl_json_string(figure->first, "new") : NULL;

    if (figure && (figures || figure != worst))
        fl_table_add_pair(answers, "By how much",
                          describe(figure, figures ? NULL : sentence_of(figure), figures, 1));
    if (decision && decision != worst)
        fl_table_add_pair(answers, "Why, perhaps",
                          describe(decision, sentence_of(decision), NULL, count));
    else if (decision)
        fl_table_add_pair(answers, "Why", g_strdup("The new JVM decides otherwise than the old."));
    else if (worst)
        fl_table_add_pair(
            answers, "Why",
            g_strdup(has_decisions(result)
                         ? "No change was seen in the JVM's decisions that were recorded."
                         : "That is not known: no decisions of the JVM were recorded."));
}

void fl_change_answers_add(GPtrArray *answers, const cJSON *result)
{
    g_autoptr(GPtrArray) groups = fl_changes_group(result, NULL);
    const cJSON *compared = fl_json_follow(result, "comparison.compared");
    bool has_compared = cJSON_GetNumberValue(compared) > 0;
    int count;
    const struct fl_change_group *worst = find(groups, fl_changes_is_blocking, &count);

    if (!compared) {
        fl_table_add_pair(
            answers, "What broke",
            g_strdup("That is not known: the run ended before its trials were compared."));
        return;
    }
    fl_table_add_pair(answers, "What broke",
                      worst ? describe(worst, sentence_of(worst), NULL, count)
                            : g_strdup(has_compared ? "Nothing that was compared holds up the gate."
                                                    : "Nothing could be compared."));
    if (!has_compared)
        return;
    add_size_and_cause(answers, result, groups, worst);
    const struct fl_change_group *best = find(groups, is_improvement, &count);
    fl_table_add_pair(
        answers, "What got better",
        best ? describe(best, sentence_of(best), fl_json_string(best->first, "new"), count)
             : g_strdup("Nothing surely did."));
}
