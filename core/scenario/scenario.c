#include "core/scenario/scenario.h"

#include "core/scenario/arms.h"
#include "core/scenario/assign.h"
#include "core/scenario/expectations.h"
#include "core/scenario/guards.h"
#include "core/scenario/metrics.h"
#include "core/scenario/params.h"
#include "core/scenario/shape.h"
#include "core/scenario/sweep.h"
#include "core/scenario/variables.h"
#include "lib/secrets.h"
#include "lib/text.h"

enum {
    DEFAULT_TRIALS = 5,
    DEFAULT_MAX_TRIALS = 20,
};

static bool check_is_scenario(const fl_document *document, const cJSON *root, GError **error)
{
    if (!cJSON_IsObject(root))
        return fl_fail_at(document, root, error,
                          "a scenario is one object, with keys such as \"faultlab\": 1; "
                          "`faultlab init` prints one");
    return fl_json_get(root, "faultlab") || !fl_json_get(root, "apiVersion") ||
           fl_fail_at(document, root, error,
                      "this is a Kubernetes manifest; `faultlab init --from` makes a scenario "
                      "of it");
}

static cJSON *parse(fl_document *document, const char *path, const GString *text, GError **error)
{
    g_autoptr(cJSON) root = fl_file_parse(document, path, text, error);

    return root && check_is_scenario(document, root, error) ? g_steal_pointer(&root) : NULL;
}

cJSON *fl_scenario_peek(const char *path, GError **error)
{
    g_autoptr(fl_document) document = fl_document_new(path);
    g_autoptr(GString) text = fl_file_read(path, error);

    return text ? parse(document, path, text, error) : NULL;
}

/* Comes before the keys are checked, as a later format may well have keys that we lack. */
static bool check_format(const fl_scenario *scenario, GError **error)
{
    const cJSON *format = fl_json_get(scenario->shown, "faultlab");
    g_autofree char *text = format ? fl_json_to_text(format) : NULL;

    return !text || fl_streq(text, "1") || cJSON_GetNumberValue(format) == FL_SCENARIO_FORMAT ||
           fl_fail_at(scenario->document, format, error,
                      "this faultlab reads format %d, not %s; write %d, or upgrade faultlab",
                      FL_SCENARIO_FORMAT, text, FL_SCENARIO_FORMAT);
}

static bool find_plugin(fl_scenario *scenario, fl_catalog *catalog, GError **error)
{
    const cJSON *name = fl_json_get(scenario->root, "plugin");
    g_autofree char *text = name && !cJSON_IsNull(name) ? fl_json_to_text(name) : NULL;

    scenario->plugin = text ? fl_catalog_get(catalog, text) : NULL;
    if (!text || scenario->plugin)
        return true;
    g_autoptr(GPtrArray) names = fl_catalog_names(catalog);
    g_autofree char *suggestion = fl_suggest(text, names);
    return fl_fail_at(scenario->document, name, error,
                      "unknown plugin \"%.80s\" (--plugin-dir adds your own); %s", text,
                      suggestion);
}

static bool read_trial_counts(fl_scenario *scenario, bool is_forced, GError **error)
{
    const cJSON *root = scenario->root;
    int trials = (int)fl_json_number(root, "trials", DEFAULT_TRIALS);
    int max_trials = (int)fl_json_number(root, "max_trials", MAX(DEFAULT_MAX_TRIALS, trials));

    if (!cJSON_IsNumber(fl_json_get(root, "trials")))
        trials = MIN(trials, max_trials);
    if (is_forced)
        max_trials = MAX(trials, max_trials);
    if (max_trials < trials)
        return fl_fail_at(scenario->document, fl_json_get(root, "max_trials"), error,
                          "%d is below trials; raise it to at least %d", max_trials, trials);
    if ((guint)max_trials * scenario->arms->len > FL_TRIALS_MAX)
        return fl_fail_at(
            scenario->document, fl_json_get(root, max_trials > trials ? "max_trials" : "trials"),
            error, "%d trials of %u arms are over the limit of %d a run; use at most %u",
            max_trials, scenario->arms->len, FL_TRIALS_MAX, FL_TRIALS_MAX / scenario->arms->len);
    scenario->trials = trials;
    scenario->max_trials = max_trials;
    fl_json_put_number(scenario->shown, "trials", trials);
    fl_json_put_number(scenario->shown, "max_trials", max_trials);
    return true;
}

static bool check_and_resolve(fl_scenario *scenario, GError **error)
{
    const cJSON *description = scenario->plugin ? scenario->plugin->description : NULL;
    struct fl_field *params =
        description ? fl_fields_from_options(fl_json_get(description, "options")) : NULL;
    struct fl_shape shape = {scenario->document, scenario->folder, params};

    bool is_valid = fl_shape_check(&shape, fl_scenario_fields, scenario->root, error) &&
                    fl_arms_resolve(scenario, &shape, error);
    fl_fields_free(params);
    return is_valid;
}

static bool load(fl_scenario *scenario, const GString *text, const struct fl_load_options *options,
                 GError **error)
{
    scenario->shown = parse(scenario->document, scenario->path, text, error);
    if (!scenario->shown || !fl_assign_all(scenario, options, error) ||
        !check_format(scenario, error) || !fl_sweep_apply(scenario, options, error))
        return false;
    scenario->root = fl_document_copy(scenario->document, scenario->shown);
    fl_secrets_mask_settings(scenario->shown);
    if (!fl_variables_expand(scenario, error) || !find_plugin(scenario, options->catalog, error) ||
        !check_and_resolve(scenario, error))
        return false;
    scenario->name = fl_json_string(scenario->root, "name");
    return read_trial_counts(scenario, options->trials > 0, error) &&
           fl_metrics_describe(scenario, error) && fl_expectations_read(scenario, error) &&
           fl_guards_read(scenario, error);
}

static char *folder_of(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    char *folder = g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(path, "/dev/")
                       ? realpath(parent, NULL)
                       : NULL;

    /* A scenario from a pipe has no folder of its own. */
    return folder ? folder : g_get_current_dir();
}

fl_scenario *fl_scenario_load_text(const char *path, const GString *text,
                                   const struct fl_load_options *options, GError **error)
{
    g_autoptr(fl_scenario) scenario = g_new0(fl_scenario, 1);
    g_autoptr(GError) failure = NULL;

    scenario->path = g_strdup(path);
    scenario->folder = folder_of(path);
    scenario->document = fl_document_new(path);
    scenario->arms = g_ptr_array_new_with_free_func((GDestroyNotify)fl_arm_free);
    scenario->expectations = g_array_new(false, false, sizeof(struct fl_expectation));
    scenario->guards = g_array_new(false, false, sizeof(struct fl_guard));
    scenario->secrets = g_ptr_array_new_with_free_func(g_free);
    scenario->warnings = g_ptr_array_new_with_free_func(g_free);
    scenario->intrusions = g_ptr_array_new_with_free_func(g_free);
    scenario->sweep = cJSON_CreateObject();
    scenario->point = cJSON_CreateObject();
    scenario->point_index = options->point_index;
    scenario->point_count = 1;
    if (load(scenario, text, options, &failure))
        return g_steal_pointer(&scenario);
    g_autofree char *masked = fl_secrets_mask(scenario->secrets, failure->message);
    (void)fl_fail(error, "%s", masked);
    return NULL;
}

void fl_scenario_free(fl_scenario *scenario)
{
    if (!scenario)
        return;
    g_free(scenario->path);
    g_free(scenario->folder);
    g_ptr_array_unref(scenario->arms);
    g_array_unref(scenario->expectations);
    g_array_unref(scenario->guards);
    g_ptr_array_unref(scenario->secrets);
    g_ptr_array_unref(scenario->warnings);
    g_ptr_array_unref(scenario->intrusions);
    cJSON_Delete(scenario->sweep);
    cJSON_Delete(scenario->point);
    cJSON_Delete(scenario->metrics);
    cJSON_Delete(scenario->root);
    cJSON_Delete(scenario->shown);
    fl_document_free(scenario->document);
    g_free(scenario);
}
