/* faultlab diff */
#include "core/cli/gate.h"
#include "core/compare/stored.h"
#include "core/runner/record.h"
#include "reports/comparison.h"

static cJSON *pair_up(const struct fl_arguments *arguments, GError **error)
{
    char *const *paths = arguments->operands;
    g_autoptr(cJSON) old = fl_stored_load_run(paths[0], error);
    g_autoptr(cJSON) new = old ? fl_stored_load_run(paths[1], error) : NULL;

    if (!new)
        return NULL;
    cJSON *result = fl_record_result("diff", arguments->argv);
    cJSON *comparison = cJSON_AddObjectToObject(result, "comparison");
    for (int side = 0; side < 2; side++) {
        cJSON *described = cJSON_AddObjectToObject(comparison, side ? "to" : "from");
        fl_json_put_text(described, "result", paths[side]);
        if (fl_json_get(side ? new : old, "host"))
            fl_json_put_copy(described, "host", fl_json_get(side ? new : old, "host"));
    }
    cJSON_AddArrayToObject(comparison, "warnings");
    cJSON_AddArrayToObject(result, "scenarios");
    cJSON_AddArrayToObject(result, "changes");
    fl_stored_pair_up((const cJSON *[]){old, new}, paths, result);
    return result;
}

int fl_command_diff(const struct fl_arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) result = pair_up(arguments, &error);
    g_auto(fl_gating) gating = {0};

    if (!result || !fl_gating_read(&gating, arguments, result, false, &error))
        return fl_cli_refuse(error);
    g_autoptr(fl_store) store =
        arguments->output ? fl_store_create(arguments->output[0], "diff", &error) : NULL;
    if (error)
        return fl_cli_refuse(error);
    FL_JSON_EACH (warning, fl_json_follow(result, "comparison.warnings"))
        fl_cli_complain("warning: %s", warning->valuestring);

    enum fl_verdict verdict = fl_gating_judge(&gating, result, store);
    fl_json_put_text(result, "verdict", fl_verdict_name(verdict));
    fl_json_put_flag(result, "complete", true);
    if (store &&
        !(fl_store_save(store, result, &error) && fl_store_save_reports(store, result, &error))) {
        fl_cli_complain("%s", error->message);
        return FL_VERDICT_ERROR;
    }
    fl_cli_print_result(arguments, result, store ? store->shown_path : NULL, fl_comparison_render);
    return (int)verdict;
}
