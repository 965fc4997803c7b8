#include "core/scenario/neighbors.h"

#include "core/host/describe.h"
#include "core/scenario/staging.h"
#include "core/scenario/values.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

/* ext4 keeps a journal and up to a fifth of a small disk for itself. */
static const double FILES_SHARE_MAX = 0.8;
static const double JOURNAL_BYTES = 4 << 20;

enum {
    NEIGHBORS_MAX = 16,
    DISK_DEFAULT_BYTES = 256 << 20,
};

static bool resolve_options(fl_scenario *scenario, const struct fl_shape *shape,
                            const struct fl_tool *tool, cJSON *neighbor, GError **error)
{
    const cJSON *written = fl_json_get(neighbor, "options");
    cJSON *options = fl_json_ensure_object(neighbor, "options");

    if (!fl_shape_check(shape, tool->options, options, error))
        return false;
    for (const struct fl_field *option = tool->options; option->name; option++)
        if (!fl_shape_fill_fallback(shape, option, options, error))
            return false;
    if (tool->check(options, error))
        return true;
    fl_document_blame(scenario->document, written ? written : neighbor, error);
    return false;
}

static bool resolve_dir(fl_scenario *scenario, cJSON *neighbor, GError **error)
{
    const struct fl_tool *tool = fl_tool_of(neighbor);
    const cJSON *dir = fl_json_get(neighbor, "dir");

    if (!dir)
        return true;
    if (!tool->file_bytes)
        return fl_fail_at(scenario->document, dir, error,
                          "%s uses no disk; remove this, or use fio", tool->name);
    fl_json_put_number(neighbor, "file_bytes",
                       (double)tool->file_bytes(fl_json_get(neighbor, "options"), INT64_MAX));
    fl_staging_note_intrusion(scenario, dir, "press on a disk of the host");
    return true;
}

bool fl_neighbors_uses_scratch_disk(const cJSON *neighbor)
{
    return fl_tool_of(neighbor)->file_bytes && !fl_json_get(neighbor, "dir");
}

static bool resolve(fl_scenario *scenario, const struct fl_shape *shape, const fl_arm *arm,
                    cJSON *neighbor, GError **error)
{
    const struct fl_tool *tool = fl_tool_of(neighbor);

    if (!fl_is_name(neighbor->string))
        return fl_fail_at(scenario->document, neighbor, error,
                          "\"%.80s\" cannot name a neighbor; " FL_NAME_RULE, neighbor->string);
    if (!tool)
        return fl_fail_at(scenario->document, neighbor, error,
                          "in arm \"%s\" this neighbor has no tool; add \"tool\": \"fio\" or "
                          "\"stress-ng\"",
                          arm->name);
    if (!resolve_options(scenario, shape, tool, neighbor, error) ||
        !resolve_dir(scenario, neighbor, error))
        return false;

    const cJSON *limit = fl_json_get(fl_json_get(neighbor, "container"), "memory_limit");
    return !limit ||
           (double)tool->memory_bytes(fl_json_get(neighbor, "options")) < limit->valuedouble ||
           fl_fail_at(scenario->document, limit, error,
                      "the neighbor would be OOM-killed; raise this above the memory that its "
                      "options take");
}

/* Gives each neighbor that uses the disk its "file_bytes", and returns their sum. */
static double size_files(cJSON *neighbors, double disk_bytes)
{
    double total = 0;
    int users = 0;

    FL_JSON_EACH (neighbor, neighbors)
        users += fl_neighbors_uses_scratch_disk(neighbor);
    FL_JSON_EACH (neighbor, neighbors) {
        const struct fl_tool *tool = fl_tool_of(neighbor);
        if (!fl_neighbors_uses_scratch_disk(neighbor))
            continue;
        double bytes = (double)tool->file_bytes(fl_json_get(neighbor, "options"),
                                                (int64_t)(disk_bytes / users));
        fl_json_put_number(neighbor, "file_bytes", bytes);
        total += bytes;
    }
    return total;
}

/* fio works on a disk of the host only if it is given a dir, so otherwise it gets a scratch disk.
 */
static bool size_disk(fl_scenario *scenario, const fl_arm *arm, GError **error)
{
    cJSON *neighbors = fl_json_get(arm->settings, "neighbors");
    cJSON *disk = fl_json_get(fl_json_get(arm->settings, "container"), "disk");
    const cJSON *size = fl_json_get(disk, "size");
    double files_bytes = size_files(neighbors, size ? size->valuedouble : DISK_DEFAULT_BYTES);

    if (size) {
        g_autofree char *needed = fl_format_value(files_bytes, "bytes");
        return files_bytes <= FILES_SHARE_MAX * size->valuedouble - JOURNAL_BYTES ||
               fl_fail_at(scenario->document, size, error,
                          "in arm \"%s\" fio's files take %s, more than the disk has room for; "
                          "raise this, or lower their size",
                          arm->name, needed);
    }
    if (files_bytes > 0 && arm->uses_running_service)
        return fl_fail_at(
            scenario->document, neighbors, error,
            "in arm \"%s\" fio would press on a scratch disk that the running service "
            "does not use; give it a \"dir\" on the service's disk",
            arm->name);
    if (!disk && files_bytes > 0) {
        g_autofree char *location = fl_document_locate(scenario->document, neighbors);
        g_ptr_array_add(scenario->warnings,
                        g_strdup_printf("%s: arm \"%s\" has no container.disk, so fio gets one as "
                                        "fast as memory; add one with iops or bandwidth",
                                        location, arm->name));
        disk = fl_json_ensure_object(fl_json_ensure_object(arm->settings, "container"), "disk");
    }
    if (disk)
        fl_json_put_number(disk, "size", fmax(DISK_DEFAULT_BYTES, 2 * files_bytes));
    return true;
}

static bool has_cpu_share(const cJSON *settings)
{
    const cJSON *container = fl_json_get(settings, "container");

    return fl_json_get(container, "cpu_request") || fl_json_get(container, "cpu_limit");
}

static void warn_of_starving(fl_scenario *scenario, const fl_arm *arm, const cJSON *neighbor)
{
    if (fl_tool_of(neighbor)->file_bytes || has_cpu_share(neighbor) ||
        !has_cpu_share(arm->settings))
        return;
    g_autofree char *location = fl_document_locate(scenario->document, neighbor);
    g_ptr_array_add(scenario->warnings,
                    g_strdup_printf("%s: in arm \"%s\" this neighbor gets only the CPU that the "
                                    "workload leaves; give it a container.cpu_request too",
                                    location, arm->name));
}

bool fl_neighbors_resolve(fl_scenario *scenario, const struct fl_shape *shape, fl_arm *arm,
                          GError **error)
{
    const cJSON *neighbors = fl_json_get(arm->settings, "neighbors");

    if (cJSON_GetArraySize(neighbors) > NEIGHBORS_MAX)
        return fl_fail_at(scenario->document, neighbors, error,
                          "arm \"%s\" is over the limit of %d neighbors; give fewer of them more "
                          "workers",
                          arm->name, NEIGHBORS_MAX);
    FL_JSON_EACH (neighbor, neighbors) {
        if (!resolve(scenario, shape, arm, neighbor, error))
            return false;
        warn_of_starving(scenario, arm, neighbor);
    }
    return size_disk(scenario, arm, error);
}

static void describe(const cJSON *neighbor, const struct fl_metric *metric, cJSON *metrics)
{
    g_autofree char *name = g_strconcat(neighbor->string, ".", metric->name, NULL);

    fl_json_put(metrics, name, fl_describe_metric(metric, "neighbor"));
}

void fl_neighbors_describe_metrics(const fl_arm *arm, cJSON *metrics)
{
    FL_JSON_EACH (neighbor, fl_json_get(arm->settings, "neighbors"))
        for (const struct fl_metric *metric = fl_tool_of(neighbor)->metrics; metric->name; metric++)
            describe(neighbor, metric, metrics);
}

static void describe_option(const struct fl_field *option, cJSON *json)
{
    fl_json_put_text(json, "type", fl_value_type_name(option->type));
    fl_json_put_text(json, "help", option->help);
    if (option->fallback)
        fl_json_put_text(json, "default", option->fallback);
    if (option->choices)
        fl_json_put(json, "choices", fl_json_from_strv(option->choices));
}

cJSON *fl_neighbors_describe_tool(const struct fl_tool *tool)
{
    cJSON *json = cJSON_CreateObject();

    fl_json_put_text(json, "name", tool->name);
    fl_json_put_text(json, "summary", tool->summary);
    cJSON *options = cJSON_AddObjectToObject(json, "options");
    for (const struct fl_field *option = tool->options; option->name; option++)
        describe_option(option, cJSON_AddObjectToObject(options, option->name));
    cJSON *metrics = cJSON_AddObjectToObject(json, "metrics");
    for (const struct fl_metric *metric = tool->metrics; metric->name; metric++)
        fl_json_put(metrics, metric->name, fl_describe_metric(metric, "neighbor"));
    return json;
}
