#include "core/scenario/syscalls.h"

#include "lib/syscall_names.h"

static cJSON *rules_of(const cJSON *level)
{
    return fl_json_follow(level, "container.syscalls");
}

static bool normalize_level(const fl_document *document, const cJSON *level, GError **error)
{
    FL_JSON_EACH (rule, rules_of(level)) {
        for (char *letter = g_strstrip(rule->string); *letter; letter++)
            *letter = g_ascii_tolower(*letter);
        if (!fl_syscall_check_name(rule->string, error)) {
            fl_document_blame(document, rule, error);
            return false;
        }
        if (fl_json_get(rules_of(level), rule->string) != rule)
            return fl_fail_at(document, rule, error,
                              "%s already has a rule, under another spelling; keep only one",
                              rule->string);
    }
    return true;
}

static bool normalize_tree(const fl_document *document, const cJSON *root, GError **error)
{
    if (!normalize_level(document, root, error))
        return false;
    FL_JSON_EACH (arm, fl_json_get(root, "arms"))
        if (!normalize_level(document, arm, error))
            return false;
    return true;
}

bool fl_syscalls_normalize_names(const fl_scenario *scenario, GError **error)
{
    return normalize_tree(scenario->document, scenario->root, error) &&
           normalize_tree(scenario->document, scenario->shown, error);
}

bool fl_syscalls_check_rules(const fl_scenario *scenario, const fl_arm *arm, GError **error)
{
    FL_JSON_EACH (rule, rules_of(arm->settings))
        if (!fl_json_get(rule, "errno") && !fl_json_get(rule, "delay"))
            return fl_fail_at(scenario->document, rule, error,
                              "in arm \"%s\" this rule does nothing; give it \"errno\" or "
                              "\"delay\", or write null to remove it",
                              arm->name);
    return true;
}
