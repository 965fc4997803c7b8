/* metrics.prom and a schedule's textfile, for node_exporter's textfile collector. */
#include "reports/prometheus.h"

#include "lib/text.h"
#include "reports/entries.h"
#include "reports/files.h"
#include "reports/sentences.h"

#include <math.h>

enum family {
    RUN_VERDICT,
    RUN_COMPLETE,
    RUN_LEFTOVERS,
    RUN_START,
    RUN_DURATION,
    SCENARIO_VERDICT,
    SCENARIO_DURATION,
    EXPECTATION_VERDICT,
    EXPECTATION_RATIO,
    EXPECTATION_LOW,
    EXPECTATION_HIGH,
    CHANGE_RATIO,
    SCHEDULE_OUTCOME,
    SCHEDULE_LEFTOVERS,
    SCHEDULE_ATTEMPT,
    SCHEDULE_LAST_RUN,
    FAMILIES
};

static const char *const families[FAMILIES][2] = {
    [RUN_VERDICT] = {"run_verdict", "1 for the run's verdict, and 0 for each other."},
    [RUN_COMPLETE] = {"run_complete", "0 if the run was cut short."},
    [RUN_LEFTOVERS] = {"run_leftovers", "Things that clean-up could not remove."},
    [RUN_START] = {"run_start_time_seconds", "When the run began, in Unix time."},
    [RUN_DURATION] = {"run_duration_seconds", "How long the run took."},
    [SCENARIO_VERDICT] = {"scenario_verdict",
                          "1 for the scenario's verdict, and 0 for each other."},
    [SCENARIO_DURATION] = {"scenario_duration_seconds", "How long the scenario took."},
    [EXPECTATION_VERDICT] = {"expectation_verdict",
                             "1, with the expectation's verdict as a label."},
    [EXPECTATION_RATIO] = {"expectation_ratio",
                           "The metric in the arm, as a ratio to that in versus."},
    [EXPECTATION_LOW] = {"expectation_ratio_low", "The lower end of the ratio's interval."},
    [EXPECTATION_HIGH] = {"expectation_ratio_high", "The upper end of the ratio's interval."},
    [CHANGE_RATIO] = {"change_ratio",
                      "In a comparison, the new side's metric as a ratio to the old."},
    [SCHEDULE_OUTCOME] = {"schedule_outcome", "1 for each outcome that the last attempt had."},
    [SCHEDULE_LEFTOVERS] = {"schedule_leftovers", "Things that are still left on the host."},
    [SCHEDULE_ATTEMPT] = {"schedule_attempt_time_seconds",
                          "When the last attempt was published, in Unix time."},
    [SCHEDULE_LAST_RUN] = {"schedule_last_run_time_seconds",
                           "When the last run with a trial began, or else the first attempt."},
};

/* A family's lines must stand together, so each is gathered apart. */
struct samples {
    GString *lines[FAMILIES];
    GHashTable *series;
};

/* These labels and one more. One without a value is left out, which is how it would be read. */
static char *with_label(const char *labels, const char *name, const char *value)
{
    g_autofree char *printable = fl_printable(value ? value : "");
    g_autoptr(GString) escaped = g_string_new(printable);

    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "\n", "\\n", 0);
    if (!escaped->len)
        return g_strdup(labels);
    return g_strdup_printf("%s%s%s=\"%s\"", labels, labels[0] ? "," : "", name, escaped->str);
}

/* Likewise with the record's texts at these keys. */
static char *with_labels_of(const char *labels, const cJSON *record, const char *const *keys)
{
    char *all = g_strdup(labels);

    for (; *keys; keys++) {
        g_autofree char *before = all;
        all = with_label(before, *keys, fl_json_string(record, *keys));
    }
    return all;
}

static void add(struct samples *samples, enum family family, const char *labels, double value)
{
    g_autofree char *series = g_strdup_printf("faultlab_%s{%s}", families[family][0], labels);

    if (isnan(value) || !g_hash_table_add(samples->series, g_strdup(series)))
        return;
    g_string_append_printf(samples->lines[family], isinf(value) ? "%s +Inf\n" : "%s %.15g\n",
                           series, value);
}

/* Every verdict has its series, so that an alert never has to reason about an absent one. */
static void add_verdicts(struct samples *samples, enum family family, const char *labels,
                         const cJSON *judged)
{
    for (enum fl_verdict verdict = FL_MET; verdict <= FL_ABORTED; verdict++) {
        g_autofree char *all = with_label(labels, "verdict", fl_verdict_name(verdict));
        if (fl_verdict_name(verdict))
            add(samples, family, all, fl_result_has_verdict(judged, verdict));
    }
}

static char *with_place(const char *labels, const char *name, const cJSON *record)
{
    g_autofree char *point = fl_sentence_point(fl_json_get(record, "point"));
    g_autofree char *named = with_label(labels, "scenario", name);

    return with_label(named, "point", point);
}

static void add_entry(struct samples *samples, const char *run, const cJSON *entry,
                      const char *name)
{
    g_autofree char *place = with_place(run, name, entry);
    g_autofree char *labels = with_label(place, "side", fl_json_string(entry, "side"));
    int index = 0;

    add_verdicts(samples, SCENARIO_VERDICT, labels, entry);
    add(samples, SCENARIO_DURATION, labels, fl_json_number(entry, "duration", NAN));
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        g_autofree char *number = g_strdup_printf("%d", index++);
        g_autofree char *numbered = with_label(labels, "expectation", number);
        g_autofree char *own = with_labels_of(
            numbered, expectation, (const char *[]){"shows", "metric", "arm", "versus", NULL});
        g_autofree char *judged =
            with_label(own, "verdict", fl_json_string(expectation, "verdict"));
        add(samples, EXPECTATION_VERDICT, judged, 1);
        add(samples, EXPECTATION_RATIO, own, fl_result_ratio(expectation, "ratio"));
        add(samples, EXPECTATION_LOW, own, fl_result_ratio(expectation, "low"));
        add(samples, EXPECTATION_HIGH, own, fl_result_ratio(expectation, "high"));
    }
}

static char *with_run(const char *labels, const cJSON *result)
{
    const cJSON *shard = fl_json_get(result, "shard");
    g_autofree char *part = g_strdup_printf("%.0f/%.0f", fl_json_number(shard, "index", 0),
                                            fl_json_number(shard, "count", 0));
    g_autofree char *subject = fl_entries_subject(result);
    g_autofree char *named = with_label(labels, "run", subject);
    g_autofree char *of_kind = with_label(named, "kind", fl_json_string(result, "kind"));

    return with_label(of_kind, "shard", shard ? part : NULL);
}

static void add_result(struct samples *samples, const char *schedule, const cJSON *result)
{
    g_autofree char *run = with_run(schedule, result);
    g_auto(GStrv) names = fl_entries_distinct_names(result);
    const cJSON *leftovers = fl_json_get(result, "leftovers");
    char **name = names;

    add_verdicts(samples, RUN_VERDICT, run, result);
    add(samples, RUN_COMPLETE, run, fl_json_flag(result, "complete"));
    if (leftovers)
        add(samples, RUN_LEFTOVERS, run, cJSON_GetArraySize(leftovers));
    add(samples, RUN_START, run, fl_result_start(result));
    add(samples, RUN_DURATION, run, fl_json_number(result, "duration", NAN));
    FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
        add_entry(samples, run, entry, *name++);
    FL_JSON_EACH (change, fl_json_get(result, "changes")) {
        g_autofree char *place = with_place(run, fl_json_string(change, "scenario"), change);
        g_autofree char *labels =
            with_labels_of(place, change, (const char *[]){"metric", "arm", "change", NULL});
        add(samples, CHANGE_RATIO, labels, fl_result_ratio(change, "ratio"));
    }
}

static void add_attempt(struct samples *samples, const char *schedule, const cJSON *attempt)
{
    FL_JSON_EACH_KEY (outcome, fl_json_get(attempt, "outcome")) {
        g_autofree char *labels = with_label(schedule, "outcome", outcome->string);
        add(samples, SCHEDULE_OUTCOME, labels, cJSON_IsTrue(outcome));
    }
    add(samples, SCHEDULE_LEFTOVERS, schedule, fl_json_number(attempt, "leftover_count", NAN));
    add(samples, SCHEDULE_ATTEMPT, schedule, fl_json_number(attempt, "attempt_time", NAN));
    add(samples, SCHEDULE_LAST_RUN, schedule, fl_json_number(attempt, "last_run_time", NAN));
}

void fl_prometheus_render_attempt(GString *out, const cJSON *attempt, const cJSON *result)
{
    g_autofree char *schedule = with_label("", "schedule", fl_json_string(attempt, "schedule"));
    g_autoptr(GHashTable) series = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct samples samples = {.series = series};

    for (int i = 0; i < FAMILIES; i++)
        samples.lines[i] = g_string_new(NULL);
    add_attempt(&samples, schedule, attempt);
    if (result)
        add_result(&samples, schedule, result);
    for (int i = 0; i < FAMILIES; i++) {
        g_autoptr(GString) lines = samples.lines[i];
        if (lines->len)
            g_string_append_printf(out, "# HELP faultlab_%s %s\n# TYPE faultlab_%s gauge\n%s",
                                   families[i][0], families[i][1], families[i][0], lines->str);
    }
}

void fl_prometheus_render(GString *out, const struct fl_report_source *source)
{
    fl_prometheus_render_attempt(out, NULL, source->result);
}
