#include "core/compare/verdict.h"

#include "core/compare/accept.h"
#include "core/compare/decisions.h"
#include "core/judge/sample.h"

/* A number that one side lacks has a change of its own. A decision that one lacks has none. */
static bool is_compared_in(const struct fl_pair *pair, const cJSON *arm, const char *metric)
{
    g_autoptr(cJSON) before = fl_sample_typical(fl_pair_old_arm(pair, arm), metric);
    g_autoptr(cJSON) after = fl_sample_typical(arm, metric);

    if (!fl_pair_works(pair, arm) || fl_result_has_verdict(pair->old, FL_VERDICT_UNSUPPORTED) ||
        fl_result_has_verdict(pair->new, FL_VERDICT_UNSUPPORTED))
        return false;
    return fl_is_decision(metric) ? before && after
                                  : cJSON_IsNumber(before) || cJSON_IsNumber(after);
}

static bool is_compared(const cJSON *entries, const struct fl_gate *gate, const char *metric)
{
    for (const cJSON *old = entries->child; old; old = old->next->next)
        FL_JSON_EACH (arm, fl_json_get(old->next, "arms"))
            if (is_compared_in(&(struct fl_pair){old, old->next, gate}, arm, metric))
                return true;
    return false;
}

/* Otherwise a slip in --gate would leave nothing that can fail. */
static void check_gate(const cJSON *entries, const struct fl_gate *gate, cJSON *changes)
{
    for (const char *const *metric = gate->metrics; metric && *metric; metric++)
        if (!is_compared(entries, gate, *metric))
            fl_change_say(
                fl_change_add(changes, FL_METRIC_MISSING, NULL, NULL, *metric),
                "--gate names %s, but no arm that works on both sides has numbers for it.",
                *metric);
}

enum fl_verdict fl_compare_all(cJSON *result, const struct fl_gate *gate, cJSON *accepted,
                               cJSON *draft)
{
    const cJSON *entries = fl_json_get(result, "scenarios");
    cJSON *comparison = fl_json_ensure_object(result, "comparison");
    cJSON *changes = fl_json_get(result, "changes");
    int compared = 0;

    for (const cJSON *old = entries->child; old; old = old->next->next) {
        g_autoptr(cJSON) found = cJSON_CreateArray();
        compared += fl_pair_compare(&(struct fl_pair){old, old->next, gate}, found);
        fl_accept_apply(accepted, old, found);
        fl_accept_draft(draft, old, found);
        fl_json_move_items(changes, found);
    }
    if (compared)
        check_gate(entries, gate, changes);
    fl_changes_sort(changes);
    fl_json_put_number(comparison, "compared", compared);

    cJSON *unused = cJSON_AddArrayToObject(comparison, "unused_acceptances");
    FL_JSON_EACH (item, accepted)
        if (!fl_json_flag(item, "used"))
            cJSON_AddItemToArray(unused, fl_json_new_text(fl_json_string(item, "place")));

    enum fl_verdict verdict = compared ? FL_MET : FL_VERDICT_UNSUPPORTED;
    FL_JSON_EACH (change, changes)
        verdict = fl_verdict_worse(verdict, fl_change_effect(change));
    return verdict;
}
