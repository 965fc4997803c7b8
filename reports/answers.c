#include "reports/answers.h"

#include "lib/jvm/frames.h"
#include "lib/text.h"
#include "lib/units.h"
#include "reports/conclusions.h"
#include "reports/entries.h"
#include "reports/layout.h"
#include "reports/sentences.h"

#include <math.h>

enum {
    FIGURES_MAX = 2,
    DIFFERENCES_CHARACTERS_MAX = 160,
};

static const cJSON *median_of(const cJSON *entry, const char *arm, const char *metric)
{
    return fl_json_get(fl_json_get(fl_result_arm(entry, arm), "summary"), metric);
}

/* The arm that a reader would hold this one against: the broken one for a cure, else the sound. */
static const char *reference_of(const cJSON *entry, const cJSON *expectation)
{
    const cJSON *first = fl_json_first(fl_json_get(entry, "arms"));
    const cJSON *symptom = fl_entries_first_showing(entry, "symptom");
    const char *arm = fl_json_string(expectation, "arm");
    const char *versus = fl_json_string(expectation, "versus");
    const char *broken = fl_json_string(symptom, "arm");
    const char *sound = fl_json_string(symptom, "versus");
    bool is_cure = fl_result_shows(expectation, "cure");

    if (!sound && first)
        sound = first->string;
    if (versus && !(is_cure && broken && fl_streq(versus, sound)))
        return versus;
    const char *reference = broken && (is_cure || fl_streq(arm, sound)) ? broken : sound;
    return fl_streq(reference, arm) ? versus : reference;
}

static char *differences_of(const cJSON *entry, const cJSON *expectation)
{
    const cJSON *arm = fl_result_arm(entry, fl_json_string(expectation, "arm"));
    const cJSON *reference = fl_result_arm(entry, reference_of(entry, expectation));

    if (!fl_result_arm_works(reference))
        return g_strdup("");
    g_autofree char *whole =
        fl_sentence_differences(fl_json_get(arm, "settings"), fl_json_get(reference, "settings"));
    return fl_clip(whole, DIFFERENCES_CHARACTERS_MAX);
}

static void append_ratio(GString *text, const cJSON *expectation)
{
    double ratio = fl_result_ratio(expectation, "ratio");
    double low = fl_result_ratio(expectation, "low");
    double high = fl_result_ratio(expectation, "high");
    bool is_fall = ratio < 1;

    if (!isfinite(ratio) || ratio <= 0 || fabs(ratio - 1) < 0.005)
        return;
    if (ratio > 0.5 && ratio < 2) {
        g_string_append_printf(text, ": %.0f%% %s", fabs(ratio - 1) * 100,
                               is_fall ? "less" : "more");
        return;
    }
    g_autofree char *factor = fl_format_value(is_fall ? 1 / ratio : ratio, NULL);
    g_autofree char *least = fl_format_value(is_fall ? 1 / high : low, NULL);
    g_autofree char *most = fl_format_value(is_fall ? 1 / low : high, NULL);
    g_string_append_printf(text, is_fall ? ": less by a factor of %s" : ": %s times as much",
                           factor);
    if (low > 0 && isfinite(high) && !fl_streq(least, most))
        g_string_append_printf(text, " (%s to %s)", least, most);
}

static void append_figures(GString *text, const cJSON *entry, const cJSON *expectation)
{
    const char *metric = fl_json_string(expectation, "metric");
    const char *arm = fl_json_string(expectation, "arm");
    const char *reference = reference_of(entry, expectation);
    const cJSON *value = median_of(entry, arm, metric);
    const cJSON *other = median_of(entry, reference, metric);
    g_autofree char *figure =
        value ? fl_sentence_value_beside(entry, metric, value, other ? other : value) : NULL;
    g_autofree char *other_figure =
        value && other ? fl_sentence_value_beside(entry, metric, other, value) : NULL;
    bool is_ratio = reference && fl_streq(reference, fl_json_string(expectation, "versus"));

    if (!value || !fl_result_has_verdict(expectation, FL_MET)) {
        g_autofree char *sentence = fl_sentence_expectation(entry, expectation);
        g_string_append_printf(text, " %s.", sentence);
        if (is_ratio && other_figure && fl_result_has_verdict(expectation, FL_NOT_MET))
            g_string_append_printf(text, " That is %s against %s.", figure, other_figure);
        return;
    }
    g_string_append_printf(text, " %s is %s in %s", metric, figure, arm);
    if (fl_streq(figure, other_figure))
        g_string_append_printf(text, ", as in %s", reference);
    else if (other)
        g_string_append_printf(text, ", against %s in %s", other_figure, reference);
    if (is_ratio)
        append_ratio(text, expectation);
    g_string_append_c(text, '.');
}

/* How much an expectation deserves one of the few places in an answer. */
enum rank {
    MISSED,
    UNDECIDED,
    CURE_OF_MAIN_SYMPTOM,
    CONTRAST,
    CONTRAST_FROM_BASELINE,
    ALIKE,
};

static enum rank rank_of(const cJSON *entry, const cJSON *expectation)
{
    const cJSON *symptom = fl_entries_first_showing(entry, "symptom");
    const char *metric = fl_json_string(expectation, "metric");
    const char *arm = fl_json_string(expectation, "arm");
    const cJSON *other = median_of(entry, reference_of(entry, expectation), metric);

    if (!fl_result_has_verdict(expectation, FL_MET))
        return fl_result_has_verdict(expectation, FL_NOT_MET) ? MISSED : UNDECIDED;
    if (!other || cJSON_Compare(median_of(entry, arm, metric), other, true))
        return ALIKE;
    if (fl_result_shows(expectation, "cure") && fl_streq(metric, fl_json_string(symptom, "metric")))
        return CURE_OF_MAIN_SYMPTOM;
    return fl_streq(arm, fl_json_string(symptom, "versus")) ? CONTRAST_FROM_BASELINE : CONTRAST;
}

/* The most telling of the judged expectations that show this, one for each value of `key`. */
static GPtrArray *choose(const cJSON *entry, const char *shows, const char *key)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *chosen = g_ptr_array_new();

    for (enum rank rank = MISSED; rank <= ALIKE; rank++)
        FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
            if (chosen->len < FIGURES_MAX && fl_json_get(expectation, "trials") &&
                fl_result_shows(expectation, shows) && rank_of(entry, expectation) == rank &&
                g_hash_table_add(seen, (char *)fl_json_string(expectation, key)))
                g_ptr_array_add(chosen, expectation);
    return chosen;
}

/* Arms other than those of the symptom are new to the reader, and are introduced. */
static char *describe_figures(const cJSON *entry, const char *shows, const char *opening)
{
    g_autoptr(GPtrArray) chosen = choose(entry, shows, fl_streq(shows, "cure") ? "arm" : "metric");
    const cJSON *symptom = fl_entries_first_showing(entry, "symptom");
    const char *previous = fl_json_string(symptom, "arm");
    GString *text = g_string_new(opening);

    for (guint i = 0; i < chosen->len; i++) {
        const char *arm = fl_json_string(chosen->pdata[i], "arm");
        g_autofree char *differences = differences_of(entry, chosen->pdata[i]);
        bool is_known = fl_streq(arm, previous) || fl_streq(arm, fl_json_string(symptom, "arm")) ||
                        (!fl_streq(shows, "cure") &&
                         fl_result_arm(entry, arm) == fl_json_first(fl_json_get(entry, "arms")));
        if (differences[0] && !is_known)
            g_string_append_printf(text, " With %s,", differences);
        append_figures(text, entry, chosen->pdata[i]);
        previous = arm;
    }
    return g_string_free(text, false);
}

static const char *verb_of(const cJSON *entry, const cJSON *expectation)
{
    const char *metric = fl_json_string(expectation, "metric");
    const cJSON *value = median_of(entry, fl_json_string(expectation, "arm"), metric);
    const cJSON *other = median_of(entry, reference_of(entry, expectation), metric);

    if (!value || !other || cJSON_Compare(value, other, true))
        return "showed it";
    if (!cJSON_IsNumber(value) || !cJSON_IsNumber(other))
        return "changed";
    return value->valuedouble > other->valuedouble ? "rose" : "fell";
}

static char *describe_symptom(const cJSON *entry)
{
    g_autoptr(GPtrArray) chosen = choose(entry, "symptom", "metric");
    GString *text = g_string_new(fl_conclusion_on(entry, "symptom"));
    const cJSON *first = chosen->len ? chosen->pdata[0] : NULL;
    const cJSON *second = chosen->len > 1 ? chosen->pdata[1] : NULL;
    const char *arm = fl_json_string(first, "arm");

    if (!first)
        return g_string_free(text, false);
    g_autofree char *differences = differences_of(entry, first);
    if (!fl_result_has_verdict(first, FL_MET)) {
        g_string_append_printf(text, " It was looked for in %s", arm);
    } else {
        g_string_append_printf(text, " %s", fl_json_string(first, "metric"));
        if (fl_streq(fl_json_string(second, "arm"), arm) &&
            fl_streq(verb_of(entry, first), verb_of(entry, second)))
            g_string_append_printf(text, " and %s", fl_json_string(second, "metric"));
        g_string_append_printf(text, " %s in the arm %s", verb_of(entry, first), arm);
    }
    if (differences[0])
        g_string_append_printf(text, ", which unlike %s has %s", reference_of(entry, first),
                               differences);
    g_string_append_c(text, '.');
    return g_string_free(text, false);
}

static char *describe_holder(const cJSON *entry, const cJSON *expectation)
{
    const char *arm = fl_json_string(expectation, "arm");
    int count;
    const cJSON *trial = fl_entries_first_with_findings(fl_result_arm(entry, arm), &count);

    FL_JSON_EACH (finding, fl_json_get(trial, "findings")) {
        const cJSON *details = fl_json_get(finding, "details");
        const char *frame =
            cJSON_GetStringValue(fl_json_first(fl_json_follow(details, "holder.frames")));
        double waiters = fl_json_number(details, "waiters", 0);
        if (!fl_streq(fl_json_string(finding, "kind"), "lock_holder") || !frame || waiters < 2)
            continue;
        g_autofree char *place = fl_frame_short_name(frame);
        return g_strdup_printf(
            " A dump from %s shows %.0f threads waiting behind one that is in %s.", arm, waiters,
            place);
    }
    return NULL;
}

static char *describe_cause(const cJSON *entry)
{
    const char *conclusion = fl_conclusion_on(entry, "cause");
    g_autofree char *figures =
        describe_figures(entry, "cause", conclusion ? conclusion : "No cause was checked.");
    g_autofree char *holder = describe_holder(entry, fl_entries_first_showing(entry, "symptom"));

    return g_strconcat(figures, holder, NULL);
}

static char *describe_cure(const cJSON *entry)
{
    const char *conclusion = fl_conclusion_on(entry, "cure");

    return describe_figures(entry, "cure", conclusion ? conclusion : "No fix was checked.");
}

static void add_arms_not_run(GPtrArray *answers, const cJSON *entry)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *first_reason = NULL;

    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms")) {
        if (!fl_json_string(arm, "reason"))
            continue;
        g_ptr_array_add(names, arm->string);
        first_reason = first_reason ? first_reason : fl_json_string(arm, "reason");
    }
    g_autofree char *joined = fl_join_words(names, "and");
    g_autofree char *reason =
        first_reason ? fl_clip(first_reason, DIFFERENCES_CHARACTERS_MAX) : NULL;
    if (reason)
        fl_table_add_pair(answers, "Not run", g_strdup_printf("%s: %s", joined, reason));
}

/* A question about one's own service has bounds that should hold, and names no symptom. */
static void add_unlabelled(GPtrArray *answers, const cJSON *entry)
{
    g_autoptr(GPtrArray) chosen = choose(entry, NULL, "metric");
    bool has_miss = chosen->len && fl_result_has_verdict(chosen->pdata[0], FL_NOT_MET);
    char *holder = NULL;

    fl_table_add_pair(answers,
                      has_miss && !fl_entries_first_showing(entry, "symptom") ? "What broke"
                                                                              : "What was checked",
                      describe_figures(entry, NULL, fl_conclusion_on(entry, NULL)));
    for (guint i = 0; !holder && i < chosen->len; i++)
        if (fl_result_has_verdict(chosen->pdata[i], FL_NOT_MET))
            holder = describe_holder(entry, chosen->pdata[i]);
    if (holder)
        fl_table_add_pair(answers, "Why, perhaps", holder);
}

static void add_judged(GPtrArray *answers, const cJSON *entry)
{
    bool has_symptom = fl_entries_first_showing(entry, "symptom");
    g_autofree char *size = describe_figures(entry, "symptom", NULL);

    if (has_symptom)
        fl_table_add_pair(answers, "What broke", describe_symptom(entry));
    if (size[0])
        fl_table_add_pair(answers, "By how much", g_steal_pointer(&size));
    if (has_symptom || fl_entries_first_showing(entry, "cause"))
        fl_table_add_pair(answers, "Why", describe_cause(entry));
    if (has_symptom || fl_entries_first_showing(entry, "cure"))
        fl_table_add_pair(answers, "The fix", describe_cure(entry));
    if (fl_entries_first_showing(entry, NULL))
        add_unlabelled(answers, entry);
}

static void add_target(GPtrArray *answers, const cJSON *entry)
{
    g_autoptr(GString) text = g_string_new(NULL);

    FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
        if (fl_entries_target_finding(arm))
            g_string_append_printf(text, "%s%s", text->len ? " " : "",
                                   fl_entries_target_finding(arm));
    if (text->len)
        fl_table_add_pair(answers, "The target", g_strdup(text->str));
}

void fl_answers_add(GPtrArray *answers, const cJSON *entry)
{
    if (fl_json_string(entry, "reason"))
        fl_table_add_pair(
            answers, "What happened",
            g_strconcat("Nothing was judged: ", fl_json_string(entry, "reason"), NULL));
    else if (!fl_json_first(fl_json_get(entry, "expectations")))
        fl_table_add_pair(answers, "What was checked", g_strdup(FL_SENTENCE_UNCHECKED));
    else
        add_judged(answers, entry);
    add_target(answers, entry);
    if (!fl_json_string(entry, "reason"))
        add_arms_not_run(answers, entry);
}
