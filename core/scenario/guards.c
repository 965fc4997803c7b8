#include "core/scenario/guards.h"

#include "core/neighbors/tool.h"
#include "core/scenario/amounts.h"
#include "core/scenario/metrics.h"
#include "lib/result.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

enum {
    GUARDS_MAX = 64
};

/* The runner's own. `needs` is a setting without which an arm has no such series. */
static const struct series {
    const char *name;
    const char *unit;
    enum fl_guard_source source;
    const char *needs;
} own_series[] = {
    {FL_SERIES_FREE_MEMORY, "bytes", FL_GUARD_HOST, NULL},
    {FL_SERIES_FREE_DISK, "bytes", FL_GUARD_HOST, NULL},
    {FL_SERIES_HOST "cpu_pressure", "fraction", FL_GUARD_HOST, NULL},
    {FL_SERIES_HOST "memory_pressure", "fraction", FL_GUARD_HOST, NULL},
    {FL_SERIES_HOST "io_pressure", "fraction", FL_GUARD_HOST, NULL},
    {FL_SERIES_CPU, "count", FL_GUARD_CONTAINER, NULL},
    {FL_SERIES_MEMORY, "bytes", FL_GUARD_CONTAINER, NULL},
    {FL_SERIES_THROTTLING, "fraction", FL_GUARD_CONTAINER, "container.cpu_limit"},
    {FL_SERIES_TARGET_CPU, "count", FL_GUARD_TARGET, "target"},
    {FL_SERIES_TARGET_MEMORY, "bytes", FL_GUARD_TARGET, "target"},
    {FL_SERIES_TARGET_THROTTLING, "fraction", FL_GUARD_TARGET, "target"},
};

/* Each trips below the smaller of its two bounds, so that a small host or volume is not shut out.
 */
static const struct fl_guard default_guards[] = {
    {FL_SERIES_FREE_MEMORY, "bytes", FL_GUARD_HOST, .above = NAN, .below = 512 << 20,
     .below_share = 0.05, .is_default = true},
    {FL_SERIES_FREE_DISK, "bytes", FL_GUARD_HOST, .above = NAN, .below = 256 << 20,
     .below_share = 0.05, .is_default = true},
};

static const struct series *find_own(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(own_series); i++)
        if (fl_streq(own_series[i].name, name))
            return &own_series[i];
    return NULL;
}

static void add_neighbor_series(const fl_arm *arm, GPtrArray *names)
{
    FL_JSON_EACH (neighbor, fl_json_get(arm->settings, "neighbors"))
        g_ptr_array_add(
            names, g_strconcat(neighbor->string, ".", fl_tool_of(neighbor)->pace_series, NULL));
}

static bool is_neighbors(const char *name, const fl_arm *arm)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    add_neighbor_series(arm, names);
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

bool fl_guard_applies(const struct fl_guard *guard, const fl_arm *arm)
{
    const struct series *own = find_own(guard->metric);

    if (guard->source == FL_GUARD_NEIGHBOR)
        return is_neighbors(guard->metric, arm);
    if (guard->source == FL_GUARD_CONTAINER && arm->uses_running_service)
        return false;
    return !own || !own->needs || fl_json_follow(arm->settings, own->needs);
}

static bool is_plugins(const cJSON *metric)
{
    const char *from = fl_json_string(metric, "from");

    return fl_streq(from, "plugin") || fl_streq(from, "scenario");
}

static GPtrArray *list_candidates(const fl_scenario *scenario)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; i < G_N_ELEMENTS(own_series); i++)
        g_ptr_array_add(names, g_strdup(own_series[i].name));
    for (guint i = 0; i < scenario->arms->len; i++)
        add_neighbor_series(scenario->arms->pdata[i], names);
    FL_JSON_EACH (metric, scenario->metrics)
        if (is_plugins(metric))
            g_ptr_array_add(names, g_strdup(metric->string));
    return names;
}

/* A plugin lists its metrics and not its series, so only what is surely wrong can be refused. */
static bool check_plugins_name(fl_scenario *scenario, const cJSON *name, GError **error)
{
    const char *text = name->valuestring;
    const cJSON *metric = fl_json_get(scenario->metrics, text);
    g_autoptr(GPtrArray) candidates = list_candidates(scenario);
    g_autofree char *suggestion = fl_suggest(text, candidates);

    if (metric)
        return is_plugins(metric) ||
               fl_fail_at(scenario->document, name, error,
                          "\"%s\" is known only once a trial has ended; judge it under \"expect\", "
                          "or guard a live series: %s",
                          text, suggestion);
    return (!fl_closest(text, candidates) && fl_is_metric_name(text) &&
            !fl_matches("(?i)^(host|cgroup|target)\\.", text)) ||
           fl_fail_at(scenario->document, name, error,
                      "unknown series \"%.80s\" (list one of your own under \"metrics\"); %s", text,
                      suggestion);
}

static bool applies_to_some_arm(const struct fl_guard *guard, const fl_scenario *scenario)
{
    for (guint i = 0; i < scenario->arms->len; i++)
        if (fl_guard_applies(guard, scenario->arms->pdata[i]))
            return true;
    return false;
}

static bool identify(fl_scenario *scenario, const cJSON *name, struct fl_guard *guard,
                     GError **error)
{
    const struct series *own = find_own(guard->metric);

    guard->source = own ? own->source : FL_GUARD_NEIGHBOR;
    guard->unit = own ? own->unit : "count";
    if (applies_to_some_arm(guard, scenario))
        return true;
    if (own)
        return fl_fail_at(scenario->document, name, error,
                          "no arm has this series, as it takes %s; add that, or remove the guard",
                          own->needs ? own->needs : "a workload that faultlab starts");
    if (!check_plugins_name(scenario, name, error))
        return false;
    cJSON *described = fl_metrics_declare(scenario, guard->metric);
    fl_json_put_flag(described, "guarded", true);
    guard->source = FL_GUARD_PLUGIN;
    guard->unit = fl_json_string(described, "unit");
    return !fl_streq(guard->unit, "text") ||
           fl_fail_at(scenario->document, name, error, "the metric is text; guard a number");
}

static bool read_bound(const fl_scenario *scenario, const cJSON *bound, struct fl_guard *guard,
                       double *ret_value, GError **error)
{
    if (!bound || cJSON_IsNull(bound))
        return true;
    g_autofree char *text = g_strstrip(fl_json_to_text(bound));
    if (guard->source == FL_GUARD_HOST && fl_streq(guard->unit, "bytes") &&
        ret_value == &guard->below && fl_parse_percentage(text, &guard->below_share))
        return true;
    if (fl_amount_parse(text, guard->unit, ret_value, error))
        return true;
    fl_document_blame(scenario->document, bound, error);
    return false;
}

static bool check_bounds(const fl_scenario *scenario, const cJSON *source,
                         const struct fl_guard *guard, GError **error)
{
    /* Less than a page is a slip for a unit, and would turn the default guard off unseen. */
    static const double PLAUSIBLE_FREE_BYTES = 4096;
    const cJSON *below = fl_json_get(source, "below");

    if (isnan(guard->above) && isnan(guard->below) && isnan(guard->below_share))
        return fl_fail_at(scenario->document, source, error,
                          "this guard has no bound; add \"above\" or \"below\"");
    if (guard->source == FL_GUARD_HOST && fl_streq(guard->unit, "bytes") && guard->below > 0 &&
        guard->below < PLAUSIBLE_FREE_BYTES)
        return fl_fail_at(scenario->document, below, error,
                          "%g means bytes; add a unit, as in \"512Mi\" or \"5%%\"", guard->below);
    return !(guard->below > guard->above) ||
           fl_fail_at(scenario->document, below, error,
                      "this is higher than \"above\", so every value would trip it; swap them");
}

static bool read_guard(fl_scenario *scenario, const cJSON *source, GError **error)
{
    struct fl_guard guard = {
        .metric = fl_json_string(source, "metric"),
        .above = NAN,
        .below = NAN,
        .below_share = NAN,
        .seconds = fl_json_number(source, "for", 0),
    };

    if (!identify(scenario, fl_json_get(source, "metric"), &guard, error) ||
        !read_bound(scenario, fl_json_get(source, "above"), &guard, &guard.above, error) ||
        !read_bound(scenario, fl_json_get(source, "below"), &guard, &guard.below, error) ||
        !check_bounds(scenario, source, &guard, error))
        return false;
    g_array_append_val(scenario->guards, guard);
    return true;
}

static bool is_replaced(const fl_scenario *scenario, const struct fl_guard *standard)
{
    for (guint i = 0; i < scenario->guards->len; i++) {
        const struct fl_guard *guard = &g_array_index(scenario->guards, struct fl_guard, i);
        if (fl_streq(guard->metric, standard->metric) &&
            !isnan(fmin(guard->below, guard->below_share)))
            return true;
    }
    return false;
}

bool fl_guards_read(fl_scenario *scenario, GError **error)
{
    const cJSON *given = fl_json_get(scenario->root, "abort_if");

    if (cJSON_GetArraySize(given) > GUARDS_MAX)
        return fl_fail_at(scenario->document, given, error,
                          "this is over the limit of %d guards; keep fewer", GUARDS_MAX);
    if (cJSON_IsObject(given) && !read_guard(scenario, given, error))
        return false;
    FL_JSON_EACH (source, cJSON_IsArray(given) ? given : NULL)
        if (!read_guard(scenario, source, error))
            return false;
    for (size_t i = 0; i < G_N_ELEMENTS(default_guards); i++)
        if (!is_replaced(scenario, &default_guards[i]))
            g_array_append_val(scenario->guards, default_guards[i]);
    return true;
}
