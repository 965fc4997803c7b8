#include "reports/setups.h"

#include "lib/text.h"
#include "lib/units.h"
#include "reports/layout.h"
#include "reports/sentences.h"
#include "reports/tables.h"

#include <math.h>

enum {
    CELL_CHARACTERS_MAX = 300
};

/* Facts are an object of rows, each an object of cells by arm. It takes over the text. */
static void put_cell(cJSON *facts, const char *row, const cJSON *arm, char *text)
{
    g_autofree char *whole = text;
    g_autofree char *clipped = fl_clip(whole, CELL_CHARACTERS_MAX);

    fl_json_put_text(fl_json_ensure_object(facts, row), arm->string, clipped);
}

static void add_row(GPtrArray *table, const cJSON *entry, const cJSON *cells, const char *absent)
{
    GPtrArray *row = fl_table_add_row(table, cells->string);

    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms")) {
        const char *cell = fl_json_string(cells, arm->string);
        g_ptr_array_add(row, g_strdup(cell ? cell : absent));
    }
}

/* Each gets a row, as arms tend to share all but one. */
static void put_options(cJSON *facts, const cJSON *arm, const cJSON *options)
{
    FL_JSON_EACH (option, options) {
        g_autofree char *text = fl_json_to_text(option);
        g_autofree char *row = fl_clip(text, CELL_CHARACTERS_MAX);
        put_cell(facts, row, arm, g_strdup("set"));
    }
}

/* No setting's name starts as a JVM option does. */
static bool is_option(const cJSON *cells)
{
    return cells->string[0] == '-';
}

static void put_settings(cJSON *facts, const cJSON *arm, const char *prefix, const cJSON *settings)
{
    FL_JSON_EACH_KEY (value, settings) {
        g_autofree char *path = g_strconcat(prefix, value->string, NULL);
        g_autofree char *inner = g_strconcat(path, ".", NULL);
        if (cJSON_IsObject(value))
            put_settings(facts, arm, inner, value);
        else if (fl_streq(path, "jvm_args"))
            put_options(facts, arm, value);
        else
            put_cell(facts, path, arm, fl_sentence_setting(value, NULL));
    }
}

static bool is_shared(const cJSON *entry, const cJSON *cells)
{
    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms"))
        if (!fl_streq(fl_json_string(cells, arm->string), cells->child->valuestring))
            return false;
    return true;
}

GPtrArray *fl_setups_differences(const cJSON *entry, GString *shared)
{
    g_autoptr(cJSON) facts = cJSON_CreateObject();
    GPtrArray *table = fl_table_new();

    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        const char *version = fl_json_string(fl_json_get(arm, "jdk"), "version");
        put_settings(facts, arm, "", fl_json_get(arm, "settings"));
        /* What was asked for gives way to what was found. */
        if (version)
            put_cell(facts, "jdk", arm, g_strdup(version));
    }
    fl_tables_add_header(table, entry, "what differs");
    FL_JSON_EACH_KEY (cells, facts) {
        const char *value = cells->child->valuestring;
        if (!is_shared(entry, cells))
            add_row(table, entry, cells, "not set");
        else
            g_string_append_printf(shared, is_option(cells) ? "%s%s" : "%s%s %s",
                                   shared->len ? ", " : "", cells->string, value);
    }
    return table;
}

static void put_limits(cJSON *facts, const cJSON *arm, const char *owner, const cJSON *limits)
{
    FL_JSON_EACH_KEY (limit, limits) {
        if (!cJSON_IsString(limit))
            continue;
        g_autofree char *row = g_strconcat(owner, owner[0] ? ": " : "", limit->string, NULL);
        double bytes;
        bool is_size = g_str_has_prefix(limit->string, "memory.") &&
                       fl_parse_decimal(limit->valuestring, &bytes);
        put_cell(facts, row, arm,
                 is_size ? fl_format_value(bytes, "bytes") : g_strdup(limit->valuestring));
    }
}

/* A kind of interval that a trial records by name. */
struct spell {
    const char *key;
    const char *start;
    const char *end;
    const char *before_name; /* With the next, the title of its row. */
    const char *after_name;
};

static const struct spell spells[] = {
    {"neighbors", "working", "stopped", "neighbor ", " at work"},
    {"dependency_faults", "started", "ended", "fault on the dependency ", ""},
};

static void put_spells(cJSON *facts, const cJSON *arm, const struct spell *spell)
{
    g_autoptr(cJSON) totals = cJSON_CreateObject();

    FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
        FL_JSON_EACH_KEY (times,
                          fl_result_is_sound(trial) ? fl_json_get(trial, spell->key) : NULL) {
            cJSON *total = fl_json_ensure_object(totals, times->string);
            fl_json_increase(total, "trials", 1);
            fl_json_increase(total, "seconds",
                             fl_json_number(times, spell->end, 0) -
                                 fl_json_number(times, spell->start, 0));
        }
    FL_JSON_EACH_KEY (total, totals) {
        double trials = fl_json_number(total, "trials", 0);
        g_autofree char *row =
            g_strconcat(spell->before_name, total->string, spell->after_name, NULL);
        g_autofree char *span = fl_format_span(fl_json_number(total, "seconds", 0) / trials);
        put_cell(facts, row, arm,
                 g_strdup_printf("in %.0f of %d trials, for about %s", trials,
                                 cJSON_GetArraySize(fl_json_get(arm, "trials")), span));
    }
}

static void put_syscalls(cJSON *facts, const cJSON *arm)
{
    g_autoptr(cJSON) totals = cJSON_CreateObject();

    FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
        FL_JSON_EACH_KEY (counts, fl_json_get(trial, "syscalls"))
            FL_JSON_EACH_KEY (count, counts)
                fl_json_increase(fl_json_ensure_object(totals, counts->string), count->string,
                                 count->valuedouble);
    FL_JSON_EACH_KEY (total, totals) {
        g_autofree char *row = g_strdup_printf("faults injected into %s", total->string);
        put_cell(facts, row, arm,
                 g_strdup_printf("%.0f of %.0f calls", fl_json_number(total, "faults", 0),
                                 fl_json_number(total, "calls", 0)));
    }
}

/* Whether the metric shows the cause, a neighbor's work, or that the kernel enforced a limit. */
static bool is_witness(const cJSON *entry, const cJSON *metric)
{
    static const char *const enforcements[] = {"throttled_periods", "oom_kills", "pids_refused",
                                               NULL};

    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        if (fl_result_shows(expectation, "cause") &&
            fl_streq(fl_json_string(expectation, "metric"), metric->string))
            return true;
    if (fl_streq(fl_json_string(metric, "from"), "neighbor") ||
        fl_streq(fl_json_string(metric, "from"), "target"))
        return fl_tables_is_worth_a_row(entry, metric);
    FL_JSON_EACH (arm,
                  g_strv_contains(enforcements, metric->string) ? fl_json_get(entry, "arms") : NULL)
        if (fl_json_number(fl_json_get(arm, "summary"), metric->string, 0) > 0)
            return true;
    return false;
}

GPtrArray *fl_setups_proof(const cJSON *entry)
{
    g_autoptr(cJSON) facts = cJSON_CreateObject();
    const cJSON *arms = fl_json_get(entry, "arms");
    GPtrArray *table = fl_table_new();

    FL_JSON_EACH (arm, arms) {
        put_cell(facts, "sound trials", arm,
                 g_strdup_printf("%d of %d", fl_result_count_sound(arm),
                                 cJSON_GetArraySize(fl_json_get(arm, "trials"))));
        for (size_t i = 0; i < G_N_ELEMENTS(spells); i++)
            put_spells(facts, arm, &spells[i]);
        put_syscalls(facts, arm);
    }
    FL_JSON_EACH_KEY (metric, fl_json_get(entry, "metrics"))
        FL_JSON_EACH (arm, is_witness(entry, metric) ? arms : NULL) {
            g_autofree char *row = g_strconcat("median ", metric->string, NULL);
            put_cell(facts, row, arm, fl_sentence_cell(entry, arm, metric->string));
        }
    FL_JSON_EACH (arm, arms)
        put_limits(facts, arm, "", fl_json_get(arm, "limits"));
    FL_JSON_EACH (arm, arms)
        FL_JSON_EACH_KEY (limits, fl_json_get(arm, "neighbor_limits"))
            put_limits(facts, arm, limits->string, limits);
    FL_JSON_EACH (arm, arms)
        FL_JSON_EACH_KEY (dependency, fl_json_get(arm, "dependencies")) {
            g_autofree char *faulted = g_strconcat(dependency->string, ", in its fault", NULL);
            put_limits(facts, arm, dependency->string, fl_json_get(dependency, "limits"));
            put_limits(facts, arm, faulted, fl_json_get(dependency, "fault_limits"));
        }
    FL_JSON_EACH (arm, arms)
        put_limits(facts, arm, "target", fl_json_follow(arm, "target.limits"));
    fl_tables_add_header(table, entry, "counted, or read back");
    FL_JSON_EACH (cells, facts)
        add_row(table, entry, cells, "-");
    return table;
}
