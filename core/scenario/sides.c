#include "core/scenario/sides.h"

#include "core/scenario/expectations.h"
#include "lib/result.h"
#include "lib/text.h"

static const fl_arm *find_arm(const fl_scenario *scenario, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < scenario->arms->len; i++) {
        const fl_arm *arm = scenario->arms->pdata[i];
        if (fl_streq(arm->name, name))
            return arm;
        g_ptr_array_add(names, (char *)arm->name);
    }
    g_autofree char *suggestion = fl_suggest(name, names);
    (void)fl_fail(error, "%s has no arm \"%s\" to compare; %s", scenario->path, name, suggestion);
    return NULL;
}

static bool has_own_bound(const fl_scenario *scenario, const fl_arm *arm, const char *metric)
{
    for (guint i = 0; i < scenario->expectations->len; i++) {
        const struct fl_expectation *other =
            &g_array_index(scenario->expectations, struct fl_expectation, i);
        if (!other->versus && fl_streq(other->arm, arm->name) && fl_streq(other->metric, metric))
            return true;
    }
    return false;
}

/* The new arm inherits the old one's bounds, unless the scenario gives it others. */
static bool holds_for_both(const fl_scenario *scenario, const struct fl_expectation *expectation,
                           const fl_arm *old, const fl_arm *new)
{
    if (fl_result_shows(expectation->source, "cause") ||
        !fl_expectation_fits(scenario, expectation, old) ||
        !fl_expectation_fits(scenario, expectation, new))
        return false;
    return fl_expectation_concerns(expectation, new) ||
           (fl_expectation_concerns(expectation, old) &&
            (fl_result_shows(expectation->source, "symptom") ||
             !has_own_bound(scenario, new, expectation->metric)));
}

bool fl_sides_keep(fl_scenario *scenario, const char *const arms[2], int side, GError **error)
{
    const fl_arm *old = find_arm(scenario, arms[0], error);
    const fl_arm *new = old ? find_arm(scenario, arms[1], error) : NULL;
    const fl_arm *own = side ? new : old;

    if (!new)
        return false;
    GArray *kept = g_array_new(false, false, sizeof(struct fl_expectation));
    for (guint i = 0; i < scenario->expectations->len; i++) {
        struct fl_expectation each =
            g_array_index(scenario->expectations, struct fl_expectation, i);
        if (!each.versus && holds_for_both(scenario, &each, old, new))
            each.arm = own->name;
        if (each.versus ? old != new &&fl_expectation_concerns(&each, old) &&
                              fl_expectation_concerns(&each, new)
                        : fl_expectation_concerns(&each, own))
            g_array_append_val(kept, each);
    }
    g_array_unref(scenario->expectations);
    scenario->expectations = kept;
    for (guint i = scenario->arms->len; i > 0; i--)
        if (scenario->arms->pdata[i - 1] != own)
            g_ptr_array_remove_index(scenario->arms, i - 1);
    return true;
}
