#include "core/scenario/metrics.h"

#include "core/host/describe.h"
#include "core/scenario/dependencies.h"
#include "core/scenario/neighbors.h"
#include "lib/text.h"

static const struct fl_metric runner_metrics[] = {
    {"wall_time", "seconds", "lower", "From the workload's start to its end."},
    {"cpu_time", "seconds", "lower", "CPU time that the container used."},
    {"exit_code", "count", NULL,
     "Its exit status, or 128 plus its signal; 0 if it stopped when asked."},
    {"timed_out", "count", "lower", "1 if the trial reached its timeout, else 0."},
    {"oom_kills", "count", "lower",
     "Processes that the kernel killed for want of memory. Judge it with at_least, as cgroup v2 "
     "can count one twice."},
    {"throttled_periods", "count", "lower", "Periods in which the CPU quota ran out."},
    {"throttled_time", "seconds", "lower", "Time spent waiting for CPU quota."},
    {"memory_peak", "bytes", "lower", "Peak memory, with page cache."},
    {"memory_anon_peak", "bytes", "lower",
     "Peak memory without page cache, sampled every 50 ms. It includes shared memory, such as a "
     "ZGC heap or a tmpfs."},
    {"memory_of_limit", "fraction", "lower", "memory_anon_peak as a share of memory_limit."},
    {"pids_peak", "count", "lower", "The most processes and threads at once."},
    {"pids_refused", "count", "lower", "Forks and threads that a pids limit refused."},
    {"syscall_faults", "count", NULL, "Calls that container.syscalls failed or delayed."},
    {"io_read_bytes", "bytes", "lower", "Bytes read from block devices."},
    {"io_write_bytes", "bytes", "lower", "Bytes written to block devices (cgroup v2)."},
    {"cpu_pressure", "seconds", "lower", "Time in which some thread waited for a CPU (cgroup v2)."},
    {"memory_pressure", "seconds", "lower",
     "Time in which some thread waited for memory (cgroup v2)."},
    {"io_pressure", "seconds", "lower", "Time in which some thread waited for I/O (cgroup v2)."},
};

static const struct fl_metric target_metrics[] = {
    {"target_cpu_time", "seconds", "lower", "CPU time that the target used in the window."},
    {"target_cpu_wait_time", "seconds", "lower", "How long its threads waited for a CPU, summed."},
    {"target_throttled_periods", "count", "lower", "Periods in which its CPU quota ran out."},
    {"target_throttled_time", "seconds", "lower", "Time that it spent waiting for CPU quota."},
    {"target_major_faults", "count", "lower", "Page faults that it had to read a disk for."},
    {"target_oom_kills", "count", "lower",
     "Its processes that the kernel killed for memory, counted as oom_kills is."},
    {"target_pids_refused", "count", "lower", "Forks and threads that a pids limit refused it."},
    {"target_exits", "count", "lower",
     "Its processes at the window's opening that had gone by the close."},
    {"target_cpu_pressure", "seconds", "lower", "Time in which it waited for a CPU (cgroup v2)."},
    {"target_memory_pressure", "seconds", "lower",
     "Time in which it waited for memory (cgroup v2)."},
    {"target_io_pressure", "seconds", "lower", "Time in which it waited for I/O (cgroup v2)."},
};

static cJSON *describe_all(const struct fl_metric *table, size_t count, const char *from)
{
    cJSON *metrics = cJSON_CreateObject();

    for (size_t i = 0; i < count; i++)
        fl_json_put(metrics, table[i].name, fl_describe_metric(&table[i], from));
    return metrics;
}

cJSON *fl_metrics_of_runner(void)
{
    return describe_all(runner_metrics, G_N_ELEMENTS(runner_metrics), "runner");
}

cJSON *fl_metrics_of_target(void)
{
    return describe_all(target_metrics, G_N_ELEMENTS(target_metrics), "target");
}

bool fl_metric_is_runners(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runner_metrics); i++)
        if (fl_streq(runner_metrics[i].name, name))
            return true;
    return false;
}

bool fl_metric_is_of_workload(const char *name)
{
    return fl_metric_is_runners(name) && !fl_streq(name, "wall_time") &&
           !fl_streq(name, "timed_out");
}

static bool has_target(const fl_scenario *scenario)
{
    for (guint i = 0; i < scenario->arms->len; i++)
        if (fl_json_get(((const fl_arm *)scenario->arms->pdata[i])->settings, "target"))
            return true;
    return false;
}

static bool takes_any_metric(const fl_scenario *scenario)
{
    const cJSON *description = scenario->plugin->description;

    return !description || fl_json_flag(description, "open_metrics");
}

static const cJSON *find_whole(const cJSON *metrics, const char *name)
{
    g_autofree char *whole_name = g_strndup(name, strcspn(name, "."));
    const cJSON *whole = fl_json_get(metrics, whole_name);

    return fl_streq(fl_json_string(whole, "from"), "plugin") ? whole : NULL;
}

void fl_metrics_add(cJSON *metrics, const char *name, const char *from)
{
    static const char *const inherited[] = {"unit", "better"};
    const cJSON *whole = find_whole(metrics, name);
    cJSON *metric = cJSON_AddObjectToObject(metrics, name);

    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        if (fl_json_get(whole, inherited[i]))
            fl_json_put_copy(metric, inherited[i], fl_json_get(whole, inherited[i]));
    fl_json_put_text(metric, "from", from);
}

bool fl_metrics_check_reference(fl_scenario *scenario, const char *name, const cJSON *node,
                                GError **error)
{
    if (fl_json_get(scenario->metrics, name))
        return true;

    g_autoptr(GPtrArray) names = fl_json_keys(scenario->metrics);
    g_autofree char *suggestion = fl_suggest(name, names);
    if (!takes_any_metric(scenario))
        return fl_fail_at(scenario->document, node, error, "unknown metric \"%.80s\"; %s", name,
                          suggestion);
    if (!fl_is_metric_name(name))
        return fl_fail_at(scenario->document, node, error,
                          "\"%.80s\" cannot name a metric; " FL_METRIC_NAME_RULE, name);
    if (fl_closest(name, names) && !find_whole(scenario->metrics, name) &&
        !fl_json_get(fl_json_get(scenario->root, "metrics"), name)) {
        g_autofree char *location = fl_document_locate(scenario->document, node);
        g_ptr_array_add(
            scenario->warnings,
            g_strdup_printf("%s: \"%s\" is taken for one of the program's own metrics; %s",
                            location, name, suggestion));
    }
    return true;
}

/* The units that faultlab knows have one spelling; any other is the user's own word. */
static void normalize_unit(cJSON *unit)
{
    static const char *const spellings[][5] = {
        {"seconds", "second", "secs", "sec", "s"},
        {"bytes", "byte", "b"},
        {"count"},
        {"fraction"},
        {"text", "string"},
    };

    for (size_t i = 0; cJSON_IsString(unit) && i < G_N_ELEMENTS(spellings); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(spellings[i]) && spellings[i][j]; j++)
            if (g_ascii_strcasecmp(unit->valuestring, spellings[i][j]) == 0)
                fl_json_become_string(unit, spellings[i][0]);
}

/* Another unit would relabel a measurement without converting it. Only a count is just a word. */
static bool check_unit(const fl_scenario *scenario, const cJSON *metric, GError **error)
{
    const char *measured = fl_json_string(fl_json_get(scenario->metrics, metric->string), "unit");
    const cJSON *declared = fl_json_get(metric, "unit");

    return !declared || !measured || fl_streq(measured, "count") ||
           fl_streq(measured, cJSON_GetStringValue(declared)) ||
           fl_fail_at(scenario->document, declared, error,
                      "the unit of %s is always %s; remove this, and give each bound its own unit",
                      metric->string, measured);
}

cJSON *fl_metrics_declare(fl_scenario *scenario, const char *name)
{
    if (!fl_json_get(scenario->metrics, name))
        fl_metrics_add(scenario->metrics, name, "scenario");
    return fl_json_get(scenario->metrics, name);
}

bool fl_metrics_describe(fl_scenario *scenario, GError **error)
{
    enum {
        DECLARED_MAX = 1000
    };
    const cJSON *declared = fl_json_get(scenario->root, "metrics");
    g_autoptr(cJSON) runners = fl_metrics_of_runner();
    g_autoptr(cJSON) targets = has_target(scenario) ? fl_metrics_of_target() : NULL;

    if (cJSON_GetArraySize(declared) > DECLARED_MAX)
        return fl_fail_at(scenario->document, declared, error,
                          "this is over the limit of %d metrics; describe fewer", DECLARED_MAX);
    scenario->metrics = cJSON_CreateObject();
    FL_JSON_EACH (metric, fl_json_get(scenario->plugin->description, "metrics"))
        fl_json_put_copy(scenario->metrics, metric->string, metric);
    for (guint i = 0; i < scenario->arms->len; i++) {
        fl_neighbors_describe_metrics(scenario->arms->pdata[i], scenario->metrics);
        fl_dependencies_describe_metrics(scenario->arms->pdata[i], scenario->metrics);
    }
    FL_JSON_EACH (metric, targets)
        fl_json_put_copy(scenario->metrics, metric->string, metric);
    FL_JSON_EACH (metric, runners)
        fl_json_put_copy(scenario->metrics, metric->string, metric);

    FL_JSON_EACH (metric, declared) {
        normalize_unit(fl_json_get(metric, "unit"));
        if (!fl_metrics_check_reference(scenario, metric->string, metric, error) ||
            !check_unit(scenario, metric, error))
            return false;
        fl_metrics_declare(scenario, metric->string);
        fl_document_patch(scenario->document, scenario->metrics, metric);
    }
    return true;
}
