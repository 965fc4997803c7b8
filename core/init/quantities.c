#include "core/init/quantities.h"

#include "core/scenario/values.h"
#include "lib/text.h"

static const char *const rows[][3] = {
    {"requests", "cpu", "cpu_request"},
    {"limits", "cpu", "cpu_limit"},
    {"limits", "memory", "memory_limit"},
};

static bool carry(struct fl_conversion *conversion, const cJSON *quantity, const char *key,
                  double *ret_amount, GError **error)
{
    const struct fl_field *fields = fl_field_find(fl_scenario_fields, "container")->fields;
    const char *text = fl_manifest_text(quantity);
    g_autoptr(cJSON) amount = cJSON_CreateString(text);

    /* To Kubernetes, a limit of 0 is none. */
    if (g_str_has_suffix(key, "_limit") && fl_matches("^0+(\\.0*)?[A-Za-z]*$", text))
        return true;
    if (!fl_value_normalize(fl_field_find(fields, key), amount, NULL, error)) {
        fl_document_blame(conversion->manifest->document, quantity, error);
        return false;
    }
    fl_json_put_text(fl_draft_object(conversion->draft, "container"), key, text);
    *ret_amount = amount->valuedouble;
    return true;
}

static void list_rest(struct fl_conversion *conversion, const cJSON *group)
{
    if (!fl_streq(group->string, "requests") && !fl_streq(group->string, "limits")) {
        fl_draft_omit(conversion->draft, "resources.%s", group->string);
        return;
    }
    FL_JSON_EACH (quantity, group)
        if (!g_hash_table_contains(conversion->taken, quantity))
            fl_draft_omit(conversion->draft, "resources.%s.%s%s", group->string, quantity->string,
                          fl_streq(quantity->string, "memory")
                              ? ": it places the pod, and limits nothing"
                              : "");
}

bool fl_quantities_carry(struct fl_conversion *conversion, GError **error)
{
    const cJSON *resources = fl_conversion_take(conversion, conversion->container, "resources");
    double amounts[G_N_ELEMENTS(rows)] = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const cJSON *quantity =
            fl_conversion_take(conversion, fl_json_get(resources, rows[i][0]), rows[i][1]);
        if (quantity && !carry(conversion, quantity, rows[i][2], &amounts[i], error))
            return false;
    }
    FL_JSON_EACH (group, resources)
        list_rest(conversion, group);
    return amounts[1] == 0 || amounts[0] <= amounts[1] ||
           fl_fail_at(conversion->manifest->document, fl_json_follow(resources, "requests.cpu"),
                      error, "this is above the CPU limit, which Kubernetes refuses too; lower it");
}
