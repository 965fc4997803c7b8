#include "core/sweep/cliffs.h"

#include "core/compare/decisions.h"
#include "core/judge/sample.h"
#include "core/sweep/span.h"
#include "lib/result.h"
#include "lib/text.h"

#include <math.h>

enum {
    FEWEST_NOISY_TRIALS = 5
};

/* A metric that only keeps pace with the setting is on a slope. */
static const double CLIFF_FACTOR = 1.5;
static const double DECISION_CLIFF_FACTOR = 1.1;

/* The entries that differ only in one setting, in the order of its list. */
struct line {
    const char *path;
    GPtrArray *entries;
    cJSON *cliffs;
};

/* A metric of an arm, or the verdict if both are NULL. */
struct subject {
    const char *arm;
    const char *metric;
};

static const char *setting_at(const struct line *line, guint index)
{
    return fl_json_string(fl_json_get(line->entries->pdata[index], "point"), line->path);
}

static double factor_between(double left, double right)
{
    return fmax(left, right) / fmin(left, right);
}

static double step_after(const struct line *line, guint index)
{
    g_auto(fl_owned_span) span = {0};

    if (fl_streq(line->path, "jdk") || !fl_span_read(&span, line->path, setting_at(line, index),
                                                     setting_at(line, index + 1), NULL))
        return 1;
    return isfinite(factor_between(span.low, span.high)) ? factor_between(span.low, span.high) : 1;
}

static cJSON *value_at(const struct line *line, guint index, struct subject subject)
{
    const cJSON *entry = line->entries->pdata[index];

    return subject.metric ? fl_sample_typical(fl_result_arm(entry, subject.arm), subject.metric)
                          : fl_json_new_text(fl_json_string(entry, "verdict"));
}

static bool is_steady(struct fl_sample sorted)
{
    return sorted.values[0] == sorted.values[sorted.count - 1];
}

static bool numbers_jump(const struct line *line, guint index, struct subject subject)
{
    const cJSON *entry = line->entries->pdata[index];
    g_auto(fl_owned_sample) left =
        fl_sample_numbers(fl_result_arm(entry, subject.arm), subject.metric);
    g_auto(fl_owned_sample) right = fl_sample_numbers(
        fl_result_arm(line->entries->pdata[index + 1], subject.arm), subject.metric);
    double factor = factor_between(fl_stats_median(left), fl_stats_median(right));
    bool is_decision = fl_is_decision(subject.metric);
    bool is_exact =
        (is_decision || fl_streq(fl_result_metric_text(entry, subject.metric, "unit"), "count")) &&
        is_steady(left) && is_steady(right);
    bool overlap = left.values[0] <= right.values[right.count - 1] &&
                   right.values[0] <= left.values[left.count - 1];

    return !overlap && (is_exact || MIN(left.count, right.count) >= FEWEST_NOISY_TRIALS) &&
           factor >= step_after(line, index) * (is_decision ? DECISION_CLIFF_FACTOR : CLIFF_FACTOR);
}

static bool has_finished(const struct line *line, guint index)
{
    return index < line->entries->len &&
           !fl_result_has_verdict(line->entries->pdata[index], FL_ABORTED);
}

/* From this entry to the next: 0 without a cliff, -1 for a fall, and 1 for a rise or new text. */
static int jump_after(const struct line *line, guint index, struct subject subject)
{
    if (!has_finished(line, index) || !has_finished(line, index + 1))
        return 0;
    g_autoptr(cJSON) left = value_at(line, index, subject);
    g_autoptr(cJSON) right = value_at(line, index + 1, subject);

    if (cJSON_IsNumber(left) && cJSON_IsNumber(right))
        return numbers_jump(line, index, subject) *
               (right->valuedouble > left->valuedouble ? 1 : -1);
    if (!subject.metric)
        return !cJSON_Compare(left, right, true);
    return fl_sample_always_differ(fl_result_arm(line->entries->pdata[index], subject.arm),
                                   fl_result_arm(line->entries->pdata[index + 1], subject.arm),
                                   subject.metric);
}

/* Whether the entry after this one stands out from both its neighbors. */
static bool is_spike(const struct line *line, guint index, struct subject subject, int jump)
{
    int next_jump = jump_after(line, index + 1, subject);
    g_autoptr(cJSON) before = value_at(line, index, subject);
    g_autoptr(cJSON) after = next_jump ? value_at(line, index + 2, subject) : NULL;

    return cJSON_IsNumber(before) ? next_jump == -jump : cJSON_Compare(before, after, true);
}

/* The cliff over `count` entries from `index`, which is added if it is new. */
static cJSON *cliff_at(const struct line *line, guint index, guint count)
{
    g_autoptr(cJSON) between = cJSON_CreateArray();

    for (guint i = index; i < index + count; i++)
        cJSON_AddItemToArray(between, fl_json_new_text(setting_at(line, i)));
    FL_JSON_EACH (cliff, line->cliffs)
        if (cJSON_Compare(fl_json_get(cliff, "settings"), between, true))
            return cliff;
    cJSON *cliff = fl_json_append_object(line->cliffs);
    fl_json_put_text(cliff, "path", line->path);
    cJSON_DeleteItemFromObjectCaseSensitive(
        fl_json_put_copy(cliff, "point", fl_json_get(line->entries->pdata[index], "point")),
        line->path);
    if (count == 3)
        fl_json_put_text(cliff, "at", setting_at(line, index + 1));
    fl_json_put_copy(cliff, "settings", between);
    cJSON_AddArrayToObject(cliff, "changes");
    return cliff;
}

static void walk(const struct line *line, struct subject subject)
{
    for (guint index = 0; index < line->entries->len; index++) {
        int jump = jump_after(line, index, subject);
        if (!jump)
            continue;
        guint count = is_spike(line, index, subject, jump) ? 3 : 2;
        cJSON *change = fl_json_append_object(fl_json_get(cliff_at(line, index, count), "changes"));
        fl_json_put_text(change, "arm", subject.arm);
        fl_json_put_text(change, "metric", subject.metric);
        cJSON *values = cJSON_AddArrayToObject(change, "values");
        for (guint i = index; i < index + count; i++)
            cJSON_AddItemToArray(values, value_at(line, i, subject));
        index += count - 2;
    }
}

/* Decisions come first, as they tend to cause the rest. */
static void walk_all(const struct line *line)
{
    g_autoptr(cJSON) metrics = cJSON_CreateObject();

    for (guint i = 0; i < line->entries->len; i++)
        FL_JSON_EACH (metric, fl_json_get(line->entries->pdata[i], "metrics"))
            if (!fl_streq(fl_json_string(metric, "from"), "neighbor") &&
                !fl_streq(fl_json_string(metric, "from"), "dependency") &&
                !fl_streq(metric->string, "memory_of_limit"))
                fl_json_ensure_object(metrics, metric->string);
    walk(line, (struct subject){0});
    for (int wants_decisions = 1; wants_decisions >= 0; wants_decisions--)
        FL_JSON_EACH (metric, metrics)
            FL_JSON_EACH (arm, fl_json_get(line->entries->pdata[0], "arms"))
                if (fl_is_decision(metric->string) == wants_decisions)
                    walk(line, (struct subject){arm->string, metric->string});
}

cJSON *fl_cliffs_along(const char *path, GPtrArray *entries)
{
    cJSON *cliffs = cJSON_CreateArray();

    walk_all(&(struct line){path, entries, cliffs});
    return cliffs;
}

cJSON *fl_cliffs_describe(const cJSON *lists, const cJSON *entries, int first)
{
    cJSON *sweep = cJSON_CreateObject();
    int count = 1;

    FL_JSON_EACH (list, lists)
        count *= cJSON_GetArraySize(list);
    fl_json_put_copy(sweep, "scenario", fl_json_get(cJSON_GetArrayItem(entries, first), "name"));
    fl_json_put_copy(sweep, "values", lists);
    fl_json_put_number(sweep, "first_entry", first);
    fl_json_put_number(sweep, "entry_count", count);
    cJSON *cliffs = cJSON_AddArrayToObject(sweep, "cliffs");

    int stride = count;
    FL_JSON_EACH (list, lists) {
        int length = cJSON_GetArraySize(list);
        stride /= length;
        for (int start = 0; start < count; start++) {
            if (start / stride % length)
                continue;
            g_autoptr(GPtrArray) members = g_ptr_array_new();
            for (int i = 0; i < length; i++)
                g_ptr_array_add(members, cJSON_GetArrayItem(entries, first + start + i * stride));
            g_autoptr(cJSON) found = fl_cliffs_along(list->string, members);
            fl_json_move_items(cliffs, found);
        }
    }
    return sweep;
}
