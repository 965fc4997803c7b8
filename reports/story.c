#include "reports/story.h"

#include "lib/text.h"
#include "reports/advice.h"
#include "reports/answers.h"
#include "reports/change_answers.h"
#include "reports/changes.h"
#include "reports/cliffs.h"
#include "reports/entries.h"
#include "reports/layout.h"
#include "reports/sentences.h"
#include "reports/shards.h"

enum {
    CLAUSES_MAX = 2,
    ANSWER_CHARACTERS_MAX = 700,
};

static void tell_comparison(fl_story *story, const cJSON *result)
{
    story->title = fl_changes_title(result);
    story->extent = fl_changes_extent(result);
    fl_change_answers_add(story->answers, result);
}

static char *describe_cliff(const cJSON *entry, const cJSON *cliff, const cJSON *jdks, int count)
{
    g_autofree char *heading = fl_cliffs_heading(cliff, jdks);
    g_autoptr(GPtrArray) clauses = fl_cliffs_changes(entry, cliff, jdks);
    GString *text = g_string_new(heading);

    for (guint i = 0; i < MIN(clauses->len, CLAUSES_MAX); i++)
        g_string_append_printf(text, "%s%s", i ? "; " : ": ", (char *)clauses->pdata[i]);
    g_string_append_printf(text, count > 1 ? ". It is one of %d." : ".", count);
    return g_string_free(text, false);
}

/* Of the one at which most changes. */
static char *describe_cliffs(const cJSON *result)
{
    const cJSON *jdks = fl_json_follow(result, "matrix.jdks");
    const cJSON *largest = NULL;
    const cJSON *its_sweep = NULL;
    int count = 0;

    FL_JSON_EACH (sweep, fl_json_get(result, "sweeps"))
        FL_JSON_EACH (cliff, fl_json_get(sweep, "cliffs"))
            if (count++ == 0 || cJSON_GetArraySize(fl_json_get(cliff, "changes")) >
                                    cJSON_GetArraySize(fl_json_get(largest, "changes"))) {
                largest = cliff;
                its_sweep = sweep;
            }
    return largest ? describe_cliff(fl_entries_fullest(fl_result_sweep_points(result, its_sweep)),
                                    largest, jdks, count)
                   : g_strdup(FL_CLIFFS_NONE);
}

static char *describe_matrix(const cJSON *matrix)
{
    int affected = 0;
    int spared = 0;
    int met = 0;
    int cells = 0;

    FL_JSON_EACH (row, fl_json_get(matrix, "rows"))
        FL_JSON_EACH (cell, fl_json_get(row, "cells")) {
            affected +=
                fl_streq(cell->valuestring, "affected") || fl_streq(cell->valuestring, "sporadic");
            spared += fl_streq(cell->valuestring, "not affected");
            met += fl_streq(cell->valuestring, fl_verdict_name(FL_MET));
            cells++;
        }
    /* A cell holds that verdict only where no expectation shows a symptom. */
    if (met && !affected && !spared)
        return g_strdup_printf("Of %d pairs of a scenario and a JDK, %d met the expectations.",
                               cells, met);
    return g_strdup_printf(
        "Of %d pairs of a scenario and a JDK, a symptom appeared in %d, was absent in %d, "
        "and was not decided in %d.",
        cells, affected, spared, cells - affected - spared);
}

/* Failing on one side of the flip is a search's finding, and no mishap. */
static void tell_flip(fl_story *story, const cJSON *result)
{
    const cJSON *search = fl_json_get(result, "search");
    const cJSON *below = fl_result_entry_at(result, search, "entry_below");
    const cJSON *failing = fl_result_has_verdict(below, FL_MET)
                               ? fl_result_entry_at(result, search, "entry_above")
                               : below;
    g_autofree char *point = fl_sentence_point(fl_json_get(failing, "point"));
    g_autofree char *miss = g_strdup(fl_json_string(failing, "reason"));

    FL_JSON_EACH (expectation, fl_json_get(failing, "expectations"))
        if (!miss && fl_result_has_verdict(expectation, FL_NOT_MET))
            miss = fl_sentence_expectation(failing, expectation);
    if (miss)
        fl_table_add_pair(story->answers, "What breaks",
                          g_strdup_printf("At %s: %s.", point, miss));
    if (fl_json_first(fl_json_get(search, "cliffs")))
        fl_table_add_pair(
            story->answers, "What changes",
            describe_cliff(failing, fl_json_first(fl_json_get(search, "cliffs")), NULL, 1));
}

/* Part of a sweep is meant to lie where nothing breaks, so its story is where something did. */
static const cJSON *choose_lead(const cJSON *result)
{
    g_autoptr(GPtrArray) entries = fl_entries_worst_first(result);
    const cJSON *worst = entries->len ? entries->pdata[0] : NULL;

    if (!fl_json_first(fl_json_get(worst, "point")) ||
        fl_result_has_verdict(result, FL_VERDICT_ERROR))
        return worst;
    for (int needs_cause = 1; needs_cause >= 0; needs_cause--)
        for (guint i = 0; i < entries->len; i++)
            if (fl_result_has_verdict(fl_entries_first_showing(entries->pdata[i], "symptom"),
                                      FL_MET) &&
                !(needs_cause && fl_entries_misses(entries->pdata[i], "cause")))
                return entries->pdata[i];
    return worst;
}

static char *title_of(const cJSON *result)
{
    const cJSON *first = fl_entries_all(result).first;
    const char *title = fl_json_string(fl_json_get(first, "scenario"), "title");
    g_autofree char *subject = fl_entries_subject(result);

    return title && fl_streq(subject, fl_json_string(first, "name")) ? g_strdup(title)
                                                                     : g_steal_pointer(&subject);
}

static char *extent_of(const cJSON *result)
{
    struct fl_points all = fl_entries_all(result);
    g_autofree char *tally = fl_entries_tally(result);
    g_autofree char *subject = fl_entries_subject(result);
    int arms = cJSON_GetArraySize(fl_json_get(all.first, "arms"));
    int trials = 0;

    FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
        trials += fl_result_count_trials(entry);
    if (all.count == 1)
        return g_strdup_printf("%s: %d trial%s of %d arm%s.", subject, trials,
                               trials == 1 ? "" : "s", arms, arms == 1 ? "" : "s");
    return g_strdup_printf("%d scenario runs, in %d trials: %s.", all.count, trials, tally);
}

static void tell_run(fl_story *story, const cJSON *result)
{
    if (!fl_entries_all(result).count) {
        story->title = g_strdup("Nothing ran");
        story->extent =
            fl_json_get(result, "shard") ? fl_shards_extent(result) : fl_shards_origin(result);
        return;
    }
    story->title = title_of(result);
    story->extent = extent_of(result);
    story->lead = choose_lead(result);
    if (fl_json_get(result, "search"))
        fl_table_add_pair(story->answers, "Where", fl_cliffs_search_finding(result));
    else if (fl_json_get(result, "matrix"))
        fl_table_add_pair(story->answers, "Which JDKs",
                          describe_matrix(fl_json_get(result, "matrix")));
    else if (fl_json_get(result, "sweeps"))
        fl_table_add_pair(story->answers, "Where", describe_cliffs(result));
    if (fl_json_string(fl_json_get(result, "search"), "flips_at")) {
        tell_flip(story, result);
        return;
    }
    if (fl_entries_all(result).count > 1) {
        g_autofree char *label = fl_sentence_entry(story->lead);
        fl_table_add_pair(story->answers, "The case below",
                          g_strdup_printf("%s, with the verdict %s.", label,
                                          fl_json_string(story->lead, "verdict")));
    }
    fl_answers_add(story->answers, story->lead);
}

static GPtrArray *list_alarms(const cJSON *result)
{
    GPtrArray *alarms = g_ptr_array_new_with_free_func(g_free);

    if (!fl_json_flag(result, "complete"))
        g_ptr_array_add(alarms, g_strdup("This result is partial: the run had not finished when it "
                                         "was stored. It holds the trials up to then."));
    if (fl_json_string(result, "reason"))
        g_ptr_array_add(alarms,
                        g_strconcat("The run failed: ", fl_json_string(result, "reason"), NULL));
    FL_JSON_EACH (leftover, fl_json_get(result, "leftovers"))
        g_ptr_array_add(alarms,
                        g_strdup_printf("Clean-up is incomplete: %s. Cure that, and then run "
                                        "`faultlab clean`.",
                                        leftover->valuestring));
    return alarms;
}

fl_story *fl_story_new(const cJSON *result)
{
    fl_story *story = g_new0(fl_story, 1);
    char *advice = fl_advice_for_result(result, NULL);

    story->answers = fl_table_new();
    story->alarms = list_alarms(result);
    if (fl_json_get(result, "comparison"))
        tell_comparison(story, result);
    else
        tell_run(story, result);
    if (advice) {
        advice[0] = g_ascii_toupper(advice[0]);
        fl_table_add_pair(story->answers, "Next", advice);
    }
    for (guint i = 0; i < story->answers->len; i++) {
        GPtrArray *row = story->answers->pdata[i];
        g_autofree char *whole = row->pdata[1];
        row->pdata[1] = fl_clip(whole, ANSWER_CHARACTERS_MAX);
    }
    return story;
}

void fl_story_free(fl_story *story)
{
    g_free(story->title);
    g_free(story->extent);
    g_ptr_array_unref(story->alarms);
    g_ptr_array_unref(story->answers);
    g_free(story);
}
