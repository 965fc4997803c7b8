#include "core/scenario/arms.h"

#include "core/scenario/dependencies.h"
#include "core/scenario/interior.h"
#include "core/scenario/neighbors.h"
#include "core/scenario/params.h"
#include "core/scenario/staging.h"
#include "core/scenario/syscalls.h"
#include "lib/io.h"
#include "lib/text.h"

enum {
    TIMEOUT_MARGIN_SECONDS = 120,
    PLAUSIBLE_CPUS = 256, /* Where cpu.shares ends. */
    POINT_MIB_MAX = 32,
    SWEEP_MIB_MAX = 1024,
};

bool fl_arms_check_reference(const fl_scenario *scenario, const cJSON *reference, GError **error)
{
    g_autoptr(GPtrArray) names = fl_json_keys(fl_json_get(scenario->root, "arms"));

    if (names->len == 0)
        g_ptr_array_add(names, FL_DEFAULT_ARM);
    if (g_ptr_array_find_with_equal_func(names, reference->valuestring, g_str_equal, NULL))
        return true;
    g_autofree char *suggestion = fl_suggest(reference->valuestring, names);
    return fl_fail_at(scenario->document, reference, error, "unknown arm \"%s\"; %s",
                      reference->valuestring, suggestion);
}

/* The names of the arm and its ancestors, nearest first. */
static bool trace_lineage(const fl_scenario *scenario, const char *name, GPtrArray *lineage,
                          GError **error)
{
    const cJSON *arms = fl_json_get(scenario->root, "arms");

    for (;;) {
        g_ptr_array_add(lineage, (char *)name);
        const cJSON *extends = fl_json_get(fl_json_get(arms, name), "extends");
        if (!cJSON_IsString(extends))
            return true;
        if (!fl_arms_check_reference(scenario, extends, error))
            return false;
        name = extends->valuestring;
        if (g_ptr_array_find_with_equal_func(lineage, name, g_str_equal, NULL)) {
            g_ptr_array_add(lineage, NULL);
            g_autofree char *chain = g_strjoinv(" -> ", (char **)lineage->pdata);
            return fl_fail_at(scenario->document, extends, error,
                              "the arms extend each other in a cycle (%s -> %s); remove one "
                              "\"extends\"",
                              chain, name);
        }
    }
}

static void apply_level(fl_document *document, cJSON *settings, const cJSON *level)
{
    for (const char *const *key = fl_setting_keys; *key; key++) {
        const cJSON *patch = fl_json_get(level, *key);
        cJSON *inherited = fl_json_get(settings, *key);
        if (fl_streq(*key, "jvm_args") && inherited && cJSON_IsArray(patch)) {
            FL_JSON_EACH (option, patch)
                cJSON_AddItemToArray(inherited, fl_document_copy(document, option));
        } else if (patch) {
            fl_document_patch(document, settings, patch);
        }
    }
}

static cJSON *merge(fl_document *document, const cJSON *root, const GPtrArray *lineage)
{
    cJSON *settings = cJSON_CreateObject();

    apply_level(document, settings, root);
    for (guint i = lineage->len; i > 0; i--)
        apply_level(document, settings,
                    fl_json_get(fl_json_get(root, "arms"), lineage->pdata[i - 1]));
    return settings;
}

static bool check_cpu(const fl_scenario *scenario, const fl_arm *arm, const cJSON *owner,
                      GError **error)
{
    const cJSON *container = fl_json_get(owner, "container");
    const cJSON *request = fl_json_get(container, "cpu_request");
    const cJSON *limit = fl_json_get(container, "cpu_limit");
    double plausible = MAX(PLAUSIBLE_CPUS, fl_json_number(container, "node_cpus", 0));
    const cJSON *const amounts[] = {request, limit};

    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++) {
        double cpus = amounts[i] ? amounts[i]->valuedouble / 1000 : 0;
        if (cpus > plausible)
            return fl_fail_at(scenario->document, amounts[i], error,
                              "this is %g whole CPUs; did you mean \"%gm\"?", cpus, cpus);
    }
    if (limit && limit->valuedouble == 0)
        return fl_fail_at(scenario->document, limit, error,
                          "a limit of 0 would allow nothing; write null for no limit");
    if (limit && request && request->valuedouble > limit->valuedouble)
        return fl_fail_at(scenario->document, limit, error,
                          "in arm \"%s\" the limit (%gm) is below the request (%gm), which "
                          "Kubernetes refuses; lower cpu_request too",
                          arm->name, limit->valuedouble, request->valuedouble);
    return true;
}

static bool complete_params(fl_scenario *scenario, const struct fl_shape *shape, fl_arm *arm,
                            GError **error)
{
    if (!fl_params_complete(scenario, shape, arm, error))
        return false;
    arm->timeout_seconds =
        fl_json_number(scenario->root, "timeout", arm->phases_seconds + TIMEOUT_MARGIN_SECONDS);
    return true;
}

/* Each arm of each point holds its own copy of the settings, so a small file can stand for much. */
static bool check_size(const fl_scenario *scenario, GError **error)
{
    size_t bytes = fl_document_copied_bytes(scenario->document);

    if (bytes > POINT_MIB_MAX * FL_MIB)
        return fl_fail(error,
                       "%s: written out for each arm, its settings are over the limit of %d MiB; "
                       "use fewer arms, or shorter lists",
                       scenario->path, POINT_MIB_MAX);
    return bytes <= SWEEP_MIB_MAX * FL_MIB / (size_t)scenario->point_count ||
           fl_fail(error,
                   "%s: written out for each point of the sweep, its settings are over the limit "
                   "of %d MiB; sweep fewer values",
                   scenario->path, SWEEP_MIB_MAX);
}

static bool add_arm(fl_scenario *scenario, const struct fl_shape *shape, const char *name,
                    GError **error)
{
    g_autoptr(GPtrArray) lineage = g_ptr_array_new();

    if (!trace_lineage(scenario, name, lineage, error))
        return false;
    fl_arm *arm = g_new0(fl_arm, 1);
    g_ptr_array_add(scenario->arms, arm);
    arm->name = name;
    arm->settings = merge(scenario->document, scenario->root, lineage);
    arm->shown = merge(scenario->document, scenario->shown, lineage);
    if (!check_size(scenario, error))
        return false;
    for (guint i = lineage->len; i > 0; i--) {
        const cJSON *optional = fl_json_get(
            fl_json_get(fl_json_get(scenario->root, "arms"), lineage->pdata[i - 1]), "optional");
        arm->is_optional = optional ? cJSON_IsTrue(optional) : arm->is_optional;
    }
    FL_JSON_EACH (neighbor, fl_json_get(arm->settings, "neighbors"))
        if (!check_cpu(scenario, arm, neighbor, error))
            return false;
    FL_JSON_EACH (dependency, fl_json_get(arm->settings, "dependencies"))
        if (!check_cpu(scenario, arm, dependency, error))
            return false;
    return check_cpu(scenario, arm, arm->settings, error) &&
           fl_syscalls_check_rules(scenario, arm, error) &&
           complete_params(scenario, shape, arm, error) && fl_staging_check(scenario, arm, error) &&
           fl_neighbors_resolve(scenario, shape, arm, error) &&
           fl_interior_check_workload(scenario, arm, error) &&
           fl_dependencies_check(scenario, arm, error);
}

bool fl_arms_resolve(fl_scenario *scenario, const struct fl_shape *shape, GError **error)
{
    const cJSON *arms = fl_json_get(scenario->root, "arms");

    if (!fl_syscalls_normalize_names(scenario, error))
        return false;
    if (!fl_json_first(arms))
        return add_arm(scenario, shape, FL_DEFAULT_ARM, error);
    if (cJSON_GetArraySize(arms) > FL_ARMS_MAX)
        return fl_fail_at(scenario->document, arms, error,
                          "%d arms are over the limit of %d; split the scenario",
                          cJSON_GetArraySize(arms), FL_ARMS_MAX);
    FL_JSON_EACH (arm, arms) {
        if (!fl_is_name(arm->string))
            return fl_fail_at(scenario->document, arm, error,
                              "\"%.80s\" cannot name an arm; " FL_NAME_RULE, arm->string);
        if (!add_arm(scenario, shape, arm->string, error))
            return false;
    }
    return true;
}

void fl_arm_free(fl_arm *arm)
{
    g_free(arm->entry_point_option);
    cJSON_Delete(arm->settings);
    cJSON_Delete(arm->shown);
    g_free(arm);
}
