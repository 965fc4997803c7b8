#include "core/plan/surroundings.h"

#include "core/plan/resources.h"
#include "core/scenario/neighbors.h"
#include "lib/units.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

/* What a tool may use beyond the memory that it is asked to fill. */
static const double OWN_MEMORY_BYTES = 1 << 30;

static double filled_bytes(const struct fl_planned_neighbor *neighbor)
{
    return (double)neighbor->tool->memory_bytes(neighbor->options);
}

static double queue_seconds(const struct fl_planned_arm *arm)
{
    double seconds = 0;

    FL_JSON_EACH (settings, fl_json_get(arm->arm->settings, "neighbors"))
        if (fl_neighbors_uses_scratch_disk(settings))
            seconds +=
                fl_tool_of(settings)->queue_seconds(fl_json_get(settings, "options"), &arm->disk);
    return seconds;
}

static struct fl_planned_neighbor
plan_neighbor(const cJSON *settings, const struct fl_planned_arm *arm, const fl_machine *machine)
{
    struct fl_planned_neighbor neighbor = {
        .name = settings->string,
        .tool = fl_tool_of(settings),
        .program = g_find_program_in_path(fl_tool_of(settings)->name),
        .options = fl_json_get(settings, "options"),
        .file_bytes = (int64_t)fl_json_number(settings, "file_bytes", 0),
        .dir = fl_json_string(settings, "dir"),
        .queue_seconds = fl_neighbors_uses_scratch_disk(settings) ? queue_seconds(arm) : 0,
        .start_seconds = fl_json_number(settings, "start", 0),
        .duration_seconds = fl_json_number(settings, "duration", INFINITY),
        .limits = fl_resources_read(fl_json_get(settings, "container")),
    };

    /* The formula and a small node's CPUs belong to the node, which it shares. */
    neighbor.limits.weight_formula = arm->limits.weight_formula;
    if (!neighbor.limits.cpus)
        neighbor.limits.cpus = arm->node_cpuset;
    if (!neighbor.limits.memory_bytes)
        neighbor.limits.memory_bytes = (int64_t)fmin(filled_bytes(&neighbor) + OWN_MEMORY_BYTES,
                                                     machine->ceiling.memory_bytes.value);
    if (machine->parent)
        neighbor.settings = fl_limits_settings(&neighbor.limits, machine->parent->version);
    return neighbor;
}

void fl_surroundings_plan(struct fl_planned_arm *arm, const fl_machine *machine)
{
    const cJSON *neighbors = fl_json_get(arm->arm->settings, "neighbors");

    arm->neighbors = g_new(struct fl_planned_neighbor, cJSON_GetArraySize(neighbors));
    FL_JSON_EACH (settings, neighbors)
        arm->neighbors[arm->neighbor_count++] = plan_neighbor(settings, arm, machine);
}

static bool check_dir(const char *dir, GError **error)
{
    g_autofree char *inside = g_strconcat(dir, "/.", NULL);

    return access(inside, W_OK) == 0 ||
           fl_unsupported(error,
                          "cannot write in its dir %s (%s); name a folder on the disk to press on",
                          dir, g_strerror(errno));
}

bool fl_surroundings_check(const struct fl_planned_arm *arm, const fl_machine *machine,
                           GError **error)
{
    double needed_bytes = (double)arm->disk.size_bytes;

    for (int i = 0; i < arm->neighbor_count; i++) {
        const struct fl_planned_neighbor *neighbor = &arm->neighbors[i];
        if (!fl_machine_check_tool(neighbor->tool->name, error) ||
            (neighbor->dir && !check_dir(neighbor->dir, error)) ||
            !fl_resources_check(&neighbor->limits, machine, error))
            return fl_fail_prefix(error, "the neighbor \"%s\": ", neighbor->name);
        needed_bytes += filled_bytes(neighbor);
    }
    g_autofree char *needed = fl_format_value(needed_bytes, "bytes");
    g_autofree char *spare = fl_format_value(machine->spare_bytes, "bytes");
    return needed_bytes <= machine->spare_bytes ||
           fl_unsupported(error,
                          "the scratch disk and the neighbors would take %s of memory, and this "
                          "host can spare %s; lower container.disk.size or vm-bytes",
                          needed, spare);
}

void fl_surroundings_free(struct fl_planned_arm *arm)
{
    for (int i = 0; i < arm->neighbor_count; i++) {
        g_free(arm->neighbors[i].program);
        g_clear_pointer(&arm->neighbors[i].settings, g_array_unref);
    }
    g_free(arm->neighbors);
}
