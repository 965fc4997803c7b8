/* junit.xml. It has a failure or an error exactly when the command's exit code is neither 0 nor 4.
 */
#include "lib/text.h"
#include "reports/advice.h"
#include "reports/changes.h"
#include "reports/cliffs.h"
#include "reports/entries.h"
#include "reports/files.h"
#include "reports/markup.h"
#include "reports/sentences.h"
#include "reports/story.h"

enum outcome {
    PASS,
    FAILURE,
    ERROR,
    SKIP,
    OUTCOMES
};

struct tally {
    GString *body;
    int counts[OUTCOMES];
    GHashTable *name_uses; /* Shared by all the suites. */
};

struct test_case {
    const char *group;
    const char *name;
    const char *verdict;
    const char *message;
    const char *details;
};

/* What could not be decided is an error, since a skip would leave a pipeline green. */
static enum outcome outcome_of(const char *verdict)
{
    if (fl_streq(verdict, fl_verdict_name(FL_MET)))
        return PASS;
    if (fl_streq(verdict, fl_verdict_name(FL_NOT_MET)))
        return FAILURE;
    return fl_streq(verdict, fl_verdict_name(FL_VERDICT_UNSUPPORTED)) ||
                   fl_streq(verdict, FL_NOT_RUN)
               ? SKIP
               : ERROR;
}

/* GitLab ignores all but the first case of one class and name. */
static char *distinct_name(GHashTable *uses, const char *group, const char *name)
{
    g_autofree char *identity = g_strjoin("\n", group, name, NULL);
    char *key = fl_printable(identity);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(uses, key)) + 1;
    g_autofree char *numbered = g_strdup_printf("%s (%d)", name, count);

    g_hash_table_insert(uses, key, GINT_TO_POINTER(count));
    return count > 1 ? distinct_name(uses, group, numbered) : g_strdup(name);
}

static void add_case(struct tally *suite, struct test_case test)
{
    static const char *const elements[] = {[FAILURE] = "failure", [ERROR] = "error"};
    enum outcome outcome = outcome_of(test.verdict);
    g_autofree char *name = distinct_name(suite->name_uses, test.group, test.name);

    suite->counts[outcome]++;
    fl_markup(suite->body, "    <testcase classname=\"%s\" name=\"%s\" time=\"0\">", test.group,
              name);
    if (outcome == PASS)
        fl_markup(suite->body, "<system-out>%s</system-out>", test.message);
    else if (outcome == SKIP)
        fl_markup(suite->body, "<skipped message=\"%s\"/>", test.message);
    else
        fl_markup(suite->body, "<%s type=\"%s\" message=\"%s\">%s%s%s</%s>", elements[outcome],
                  test.verdict, test.message, test.message, test.details ? "\n" : "", test.details,
                  elements[outcome]);
    fl_markup(suite->body, "</testcase>\n");
}

static bool is_red(const struct tally *tally)
{
    return tally->counts[FAILURE] || tally->counts[ERROR];
}

static void append_counts(GString *out, const struct tally *tally, double seconds)
{
    const int *counts = tally->counts;

    fl_markup(out, " tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" time=\"%.3f\"",
              counts[PASS] + counts[FAILURE] + counts[ERROR] + counts[SKIP], counts[FAILURE],
              counts[ERROR], counts[SKIP], seconds);
}

/* Adds the suite to `all`, unless it is empty, and frees its body. */
static void close_suite(struct tally *all, const struct tally *suite, const char *name,
                        const cJSON *entry, double seconds, const cJSON *result)
{
    g_autoptr(GString) body = suite->body;
    const char *host = fl_json_string(fl_result_host(entry, result), "name");
    const char *started = fl_json_string(result, "started");
    /* Ant's schema allows no time zone. */
    g_autofree char *timestamp = g_strndup(started, strcspn(started, "Z"));

    if (!body->len)
        return;
    for (int i = 0; i < OUTCOMES; i++)
        all->counts[i] += suite->counts[i];
    fl_markup(all->body, "  <testsuite name=\"%s\" hostname=\"%s\" timestamp=\"%s\"", name,
              host ? host : "localhost", timestamp);
    append_counts(all->body, suite, seconds);
    g_string_append_printf(all->body, ">\n%s  </testsuite>\n", body->str);
}

static char *describe_failure(const cJSON *entry)
{
    GString *text = g_string_new(NULL);

    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms")) {
        const char *lines = fl_json_string(fl_result_failed_trial(arm), "last_lines");
        if (lines)
            g_string_append_printf(text, "The last lines in %s:\n%s\n", arm->string, lines);
    }
    if (fl_advice_for_entry(entry))
        g_string_append_printf(text, "Next: %s", fl_advice_for_entry(entry));
    return g_string_free(text, false);
}

/* Its own reason if an optional arm kept it from being judged, or else the scenario's. */
static const char *reason_for(const cJSON *entry, const cJSON *expectation)
{
    for (const char *const *key = (const char *[]){"arm", "versus", NULL}; *key; key++) {
        const char *reason =
            fl_json_string(fl_result_arm(entry, fl_json_string(expectation, *key)), "reason");
        if (reason)
            return reason;
    }
    return fl_json_string(entry, "reason");
}

static void add_entry(struct tally *all, const cJSON *result, const cJSON *entry, const char *name)
{
    struct tally suite = {.body = g_string_new(NULL), .name_uses = all->name_uses};
    g_autofree char *label = fl_sentence_label(name, fl_json_get(entry, "point"));
    g_autofree char *details = describe_failure(entry);
    const char *verdict = fl_json_string(entry, "verdict");
    const char *reason = fl_json_string(entry, "reason");

    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        const char *shows = fl_json_string(expectation, "shows");
        const char *obstacle = reason_for(entry, expectation);
        g_autofree char *demand = fl_sentence_demand(entry, expectation);
        g_autofree char *title = g_strconcat(shows ? shows : "", shows ? ": " : "", demand, NULL);
        g_autofree char *sentence = fl_sentence_expectation(entry, expectation);
        add_case(&suite, (struct test_case){label, title, fl_json_string(expectation, "verdict"),
                                            obstacle ? obstacle : sentence, details});
    }
    if (!suite.body->len || (outcome_of(verdict) == ERROR && !is_red(&suite)))
        add_case(&suite, (struct test_case){label, "the trials run", verdict,
                                            reason ? reason : FL_SENTENCE_UNCHECKED, details});
    close_suite(all, &suite, label, entry, fl_json_number(entry, "duration", 0), result);
}

static void add_change(struct tally *suite, const char *label, const cJSON *change)
{
    const char *arm = fl_json_string(change, "arm");
    const char *metric = fl_json_string(change, "metric");
    const char *kind = fl_json_string(change, "change");
    enum fl_verdict effect = (enum fl_verdict)fl_json_number(change, "exit", FL_MET);
    const char *acceptance = fl_json_string(change, "accepted");
    /* A doubt, a piece of advice or an accepted change holds nothing up, and yet is no pass. */
    bool is_skipped = effect == FL_MET && !fl_streq(fl_changes_mark(change), "better");
    g_autofree char *message = g_strconcat(fl_json_string(change, "sentence"),
                                           acceptance ? " Accepted: " : "", acceptance, NULL);
    g_autofree char *name =
        g_strdup_printf("%s%s%s%s%s", kind, metric ? " " : "", metric ? metric : "",
                        arm ? " in " : "", arm ? arm : "");
    g_autofree char *details =
        fl_json_string(change, "new")
            ? g_strdup_printf("Old: %s\nNew: %s", fl_json_string(change, "old"),
                              fl_json_string(change, "new"))
            : g_strdup(fl_json_string(change, "last_lines"));

    add_case(suite,
             (struct test_case){label, name, is_skipped ? FL_NOT_RUN : fl_verdict_name(effect),
                                message, details});
}

/* Only what changed counts in a comparison: an incident that neither JDK has is no failure. */
static void add_comparison(struct tally *suite, const cJSON *result)
{
    g_autoptr(GHashTable) blocked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FL_JSON_EACH (change, fl_json_get(result, "changes")) {
        g_autofree char *label = fl_changes_label(change);
        add_change(suite, label, change);
        if (fl_changes_is_blocking(change))
            g_hash_table_add(blocked, g_steal_pointer(&label));
    }
    for (const cJSON *old = fl_entries_all(result).first; old; old = old->next->next) {
        g_autofree char *label = fl_changes_pair_label(old);
        if (!g_hash_table_contains(blocked, label) && fl_json_flag(result, "complete") &&
            fl_entries_count_working_arms(old) && fl_entries_count_working_arms(old->next))
            add_case(suite, (struct test_case){label, "no change holds up the gate",
                                               fl_verdict_name(FL_MET), NULL, NULL});
    }
}

/* A search probes values that are meant to fail. */
static void add_search(struct tally *suite, const cJSON *result)
{
    g_autofree char *subject = fl_entries_subject(result);
    g_autofree char *finding = fl_cliffs_search_finding(result);
    g_autofree char *name = g_strconcat(
        "the verdict flips along ", fl_json_string(fl_json_get(result, "search"), "path"), NULL);

    add_case(suite,
             (struct test_case){subject, name, fl_json_string(result, "verdict"), finding, NULL});
}

static void add_run(struct tally *all, const cJSON *result)
{
    struct tally suite = {.body = g_string_new(NULL), .name_uses = all->name_uses};
    g_autoptr(fl_story) story = fl_story_new(result);
    const char *verdict = fl_json_string(result, "verdict");

    if (fl_json_get(result, "comparison"))
        add_comparison(&suite, result);
    else if (fl_json_get(result, "search"))
        add_search(&suite, result);
    for (guint i = 0; i < story->alarms->len; i++)
        add_case(&suite, (struct test_case){"faultlab", "the run ends in good order", "error",
                                            story->alarms->pdata[i], NULL});
    if (!is_red(all) && !is_red(&suite) && outcome_of(verdict) != PASS &&
        outcome_of(verdict) != SKIP)
        add_case(&suite,
                 (struct test_case){"faultlab", "the run is met", verdict, story->extent, NULL});
    close_suite(all, &suite, fl_json_get(result, "comparison") ? story->title : "faultlab", NULL,
                all->body->len ? 0 : fl_json_number(result, "duration", 0), result);
}

void fl_junit_render(GString *out, const struct fl_report_source *source)
{
    const cJSON *result = source->result;
    g_autoptr(GString) body = g_string_new(NULL);
    g_auto(GStrv) names = fl_entries_distinct_names(result);
    g_autoptr(GHashTable) name_uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct tally all = {.body = body, .name_uses = name_uses};
    char **name = names;

    if (!fl_json_get(result, "comparison") && !fl_json_get(result, "search"))
        FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
            add_entry(&all, result, entry, *name++);
    add_run(&all, result);
    fl_markup(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"faultlab\"");
    append_counts(out, &all, fl_json_number(result, "duration", 0));
    g_string_append_printf(out, ">\n%s</testsuites>\n", body->str);
}
