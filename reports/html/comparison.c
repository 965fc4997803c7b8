/* A comparison: its changes, worst first, and then each scenario with its two sides as one. */
#include "lib/text.h"
#include "reports/changes.h"
#include "reports/entries.h"
#include "reports/html/sections.h"
#include "reports/html/strips.h"

#include <math.h>

enum {
    OPEN_CHANGES_MIN = 8,
    CHANGES_MAX = 300,
};

static char *name_on_side(const char *arm, const cJSON *side)
{
    return g_strdup_printf("%s (%s)", arm,
                           fl_streq(fl_json_string(side, "side"), "to") ? "new" : "old");
}

static void add_arm(cJSON *merged, const cJSON *side, const cJSON *arm)
{
    g_autofree char *name = arm ? name_on_side(arm->string, side) : NULL;

    if (arm)
        cJSON_AddItemReferenceToObject(fl_json_get(merged, "arms"), name, (cJSON *)arm);
}

/* Where two arms are compared, an expectation can name the one on the other side. */
static void add_expectations(cJSON *merged, const cJSON *side, const cJSON *other)
{
    FL_JSON_EACH (expectation, fl_json_get(side, "expectations")) {
        cJSON *copy = cJSON_Duplicate(expectation, true);
        for (const char *const *key = (const char *[]){"arm", "versus", NULL}; *key; key++) {
            const char *arm = fl_json_string(expectation, *key);
            g_autofree char *name =
                arm ? name_on_side(arm, fl_result_arm(side, arm) ? side : other) : NULL;
            if (name)
                fl_json_put_text(copy, *key, name);
        }
        cJSON_AddItemToArray(fl_json_get(merged, "expectations"), copy);
    }
}

/* An entry with the arms of both sides, each old one beside its new one. It borrows them. */
static cJSON *merge_sides(const cJSON *old)
{
    const cJSON *new = old->next;
    cJSON *merged = cJSON_CreateObject();

    cJSON_AddObjectToObject(merged, "arms");
    cJSON_AddArrayToObject(merged, "expectations");
    for (const char *const *key = (const char *[]){"scenario", "metrics", "reason", NULL}; *key;
         key++)
        cJSON_AddItemReferenceToObject(merged, *key, fl_json_get(new, *key));
    FL_JSON_EACH_KEY (arm, fl_json_get(old, "arms")) {
        add_arm(merged, old, arm);
        add_arm(merged, new, fl_result_arm(new, arm->string));
    }
    FL_JSON_EACH_KEY (arm, fl_json_get(new, "arms"))
        add_arm(merged, new, fl_result_arm(old, arm->string) ? NULL : arm);
    add_expectations(merged, old, new);
    add_expectations(merged, new, old);
    return merged;
}

/* `pairs` leads from a label to its old entry. */
static void render_shift(GString *out, GHashTable *pairs, const cJSON *change)
{
    const char *metric = fl_json_string(change, "metric");
    const char *arm = fl_json_string(change, "arm");
    g_autofree char *label = fl_changes_label(change);
    const cJSON *old = g_hash_table_lookup(pairs, label);

    if (!old || !arm || !metric || isnan(fl_result_ratio(change, "ratio")))
        return;
    g_autoptr(cJSON) merged = merge_sides(old);
    g_autoptr(GPtrArray) arms = g_ptr_array_new();
    g_autoptr(GArray) ratios = g_array_new(false, false, sizeof(struct fl_ratio_strip));
    g_autofree char *prefix = g_strconcat(arm, " (", NULL);
    const char *better = fl_result_metric_text(merged, metric, "better");
    double tolerance = fl_json_number(change, "tolerance", NAN);
    struct fl_ratio_strip strip = {"new",
                                   "old",
                                   change,
                                   fl_streq(better, "lower") ? NAN : 1 - tolerance,
                                   fl_streq(better, "higher") ? NAN : 1 + tolerance,
                                   fl_streq(fl_changes_mark(change), "better") ? "cure" : "fault"};

    cJSON_DeleteItemFromObjectCaseSensitive(merged, "expectations");
    FL_JSON_EACH_KEY (side, fl_json_get(merged, "arms"))
        if (g_str_has_prefix(side->string, prefix) || fl_json_follow(old, "point.arm"))
            g_ptr_array_add(arms, side);
    fl_strips_trials(out, merged, metric, arms);
    fl_strips_ratios(out, g_array_append_val(ratios, strip));
}

static void render_change(GString *out, GHashTable *pairs, const struct fl_change_group *group)
{
    static const char *const details[][2] = {
        {"old", "Old"}, {"new", "New"}, {"accepted", "Reason"}};
    const cJSON *change = group->first;

    fl_page_badge(g_string_append(out, "<figure class=\"card change\"><figcaption>"),
                  fl_changes_mark(change));
    fl_page_prose(g_string_append(out, " <b>"), fl_json_string(change, "sentence"));
    fl_markup(out, "</b></figcaption>\n");
    if (group->places[0])
        fl_markup(out, "<p class=\"aside\">In %s</p>\n", group->places);
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++)
        if (fl_json_string(change, details[i][0]))
            fl_markup(out, "<p><b>%s:</b> %s</p>\n", details[i][1],
                      fl_json_string(change, details[i][0]));
    if (fl_json_string(change, "last_lines"))
        fl_markup(out, "<pre>%s</pre>\n", fl_json_string(change, "last_lines"));
    render_shift(out, pairs, change);
    fl_markup(out, "</figure>\n");
}

static void render_changes(const struct fl_page *page, GHashTable *pairs)
{
    g_autoptr(GPtrArray) groups = fl_changes_group(page->source->result, NULL);
    bool is_folded = false;
    guint shown = 0;

    if (!groups->len)
        return;
    fl_page_heading(page, "What changed, worst first");
    fl_markup(page->out, "<p class=\"aside\">" FL_STRIPS_LEGEND "</p>\n");
    for (; shown < MIN(groups->len, CHANGES_MAX) && !fl_page_is_full(page); shown++) {
        const struct fl_change_group *group = groups->pdata[shown];
        if (!is_folded && shown >= OPEN_CHANGES_MIN && !fl_changes_is_blocking(group->first)) {
            fl_markup(
                page->out,
                "<details class=\"more\"><summary>Other changes, which do not hold up the gate: "
                "%d</summary>\n",
                (int)(groups->len - shown));
            is_folded = true;
        }
        render_change(page->out, pairs, group);
    }
    g_string_append(page->out, is_folded ? "</details>\n" : "");
    fl_page_left_out(page->out, (int)(groups->len - shown), "Changes");
}

static void render_doubts(const struct fl_page *page)
{
    g_autoptr(GPtrArray) lines = fl_changes_doubts(page->source->result);

    if (!lines->len)
        return;
    fl_page_heading(page, FL_CHANGES_DOUBTS_HEADING);
    fl_markup(page->out, "<ul>\n");
    for (guint i = 0; i < MIN(lines->len, CHANGES_MAX); i++)
        fl_markup(page->out, "<li>%s</li>\n", (const char *)lines->pdata[i]);
    fl_markup(page->out, "</ul>\n");
    fl_page_left_out(page->out, (int)lines->len - CHANGES_MAX, "Lines");
}

static int open_nothing(G_GNUC_UNUSED const void *folder, G_GNUC_UNUSED const char *path)
{
    return -1;
}

void fl_section_comparison(const struct fl_page *page)
{
    const cJSON *result = page->source->result;
    g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* The files of a diff's entries stay in the folders that it compared. */
    struct fl_report_source elsewhere = {result, open_nothing, NULL};
    struct fl_page inner = {page->out,
                            fl_json_get(fl_entries_all(result).first, "stored_in") ? &elsewhere
                                                                                   : page->source,
                            page->level + 1};
    int left_out = 0;

    for (const cJSON *old = fl_entries_all(result).first; old; old = old->next->next)
        g_hash_table_insert(pairs, fl_changes_pair_label(old), (cJSON *)old);
    render_changes(page, pairs);
    render_doubts(page);
    if (g_hash_table_size(pairs))
        fl_page_heading(page, "Each scenario, old beside new");
    for (const cJSON *old = fl_entries_all(result).first; old; old = old->next->next) {
        if (fl_page_is_full(page)) {
            left_out++;
            continue;
        }
        g_autoptr(cJSON) merged = merge_sides(old);
        g_autofree char *label = fl_changes_pair_label(old);
        fl_section_open_fold(page->out, NULL, label, g_hash_table_size(pairs) == 1);
        fl_section_entry(&inner, merged);
        fl_markup(page->out, "</details>\n");
    }
    fl_page_left_out(page->out, left_out, "Scenarios");
}
