#include "core/compare/unknown_flags.h"

#include "lib/jvm/flags.h"
#include "lib/secrets.h"

struct inquiry {
    fl_jdk *jdk;
    cJSON *unknown;
    bool masks_values;
};

static void ask_about(const struct inquiry *inquiry, const char *option)
{
    /* The launcher reads these, so no listing has them. */
    static const char *const unlisted[] = {"Flags", "VMOptionsFile", NULL};
    g_autofree char *name = g_str_has_prefix(option, "-XX:") ? fl_jvm_flag_name(option) : NULL;
    size_t end = strcspn(option, "=");
    g_autofree char *shown = inquiry->masks_values && option[end]
                                 ? g_strdup_printf("%.*s=" FL_MASK, (int)end, option)
                                 : g_strdup(option);
    bool is_known = true;

    if (name && !g_strv_contains(unlisted, name) &&
        fl_jdk_supports(inquiry->jdk, (const char *[]){name, NULL}, &is_known, NULL) && !is_known &&
        !fl_json_has_string(inquiry->unknown, shown))
        cJSON_AddItemToArray(inquiry->unknown, fl_json_new_text(shown));
}

static bool ask_about_words(cJSON *string, void *inquiry)
{
    g_auto(GStrv) words = g_strsplit_set(string->valuestring, " \t\n\"'", -1);

    for (char **word = words; *word; word++)
        ask_about(inquiry, *word);
    return true;
}

void fl_unknown_flags_record(const fl_plan *plan, cJSON *entry)
{
    for (int i = 0; i < plan->arm_count; i++) {
        const struct fl_planned_arm *arm = &plan->arms[i];
        cJSON *record = fl_json_get(fl_json_get(entry, "arms"), arm->arm->name);
        if (!arm->jdk || fl_json_get(record, "unknown_flags"))
            continue;
        struct inquiry inquiry = {arm->jdk, cJSON_AddArrayToObject(record, "unknown_flags"), false};
        for (char **option = arm->jvm_args; *option; option++)
            ask_about(&inquiry, *option);
        fl_json_visit_strings(arm->params, ask_about_words, &inquiry);
        inquiry.masks_values = true;
        fl_json_visit_strings(fl_json_follow(arm->arm->settings, "container.env"), ask_about_words,
                              &inquiry);
        if (arm->interior.image)
            fl_json_visit_strings(fl_json_get(arm->interior.image->config, "Env"), ask_about_words,
                                  &inquiry);
        fl_secrets_mask_json(plan->scenario->secrets, inquiry.unknown);
    }
}
