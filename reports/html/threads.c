/* What was seen inside the workload: findings, with a lock's holder in full, and thread pools. */
#include "lib/text.h"
#include "reports/entries.h"
#include "reports/findings.h"
#include "reports/html/evidence.h"
#include "reports/html/sections.h"

#include <math.h>

enum {
    FINDINGS_MAX = 20,
    FRAMES_MAX = 1024,
    POOLS_MAX = 12,
    POOLED_ARMS_MAX = 12,
};

static void render_stack(GString *out, const cJSON *details, bool is_whole)
{
    g_autoptr(GPtrArray) lines = fl_findings_stack(details, is_whole);

    fl_markup(out, "<ol class=\"stack\">\n");
    for (guint i = 0; i < MIN(lines->len, FRAMES_MAX); i++) {
        const struct fl_stack_line *line = lines->pdata[i];
        static const char *const styles[] = {
            [FL_STACK_FRAME] = "call", [FL_STACK_GAP] = "gap", [FL_STACK_LOCK] = "lock"};
        fl_markup(out, "<li class=\"%s\">%s</li>\n", styles[line->kind], line->text);
    }
    fl_markup(out, "</ol>\n");
    fl_page_left_out(out, (int)lines->len - FRAMES_MAX, "Frames");
}

static void render_holder(GString *out, const cJSON *details)
{
    g_autoptr(GPtrArray) waiters = fl_findings_waiters(details);
    g_auto(GStrv) names = fl_json_to_strv(fl_json_get(details, "waiter_names"));
    g_autofree char *joined = g_strjoinv(", ", names);

    fl_markup(out, "<p class=\"label\">The threads behind it</p>\n<ul>\n");
    for (guint i = 0; i < waiters->len; i++)
        fl_markup(out, "<li>%s</li>\n", (const char *)waiters->pdata[i]);
    if (names[0])
        fl_markup(out, "<li>Among them: %s</li>\n", joined);
    fl_markup(out, "</ul>\n<p class=\"label\">The holder's stack, innermost first</p>\n");
    render_stack(out, details, false);
    fl_markup(out, "<details class=\"more\"><summary>Every frame</summary>\n");
    render_stack(out, details, true);
    fl_markup(out, "</details>\n");
}

static void render_findings(GString *out, const cJSON *arm, const cJSON *trial, int count)
{
    int shown = 0;

    fl_markup(out,
              "<figure class=\"card long\"><figcaption><b>%s</b> <span>found in %d of %d trials; "
              "this is from "
              "trial %.0f</span></figcaption>\n",
              arm->string, count, cJSON_GetArraySize(fl_json_get(arm, "trials")),
              fl_json_number(trial, "round", 0));
    FL_JSON_EACH (finding, fl_json_get(trial, "findings")) {
        if (++shown > FINDINGS_MAX)
            continue;
        fl_markup(out, "<p>%s</p>\n", fl_findings_summary(finding));
        if (fl_streq(fl_json_string(finding, "kind"), "lock_holder"))
            render_holder(out, fl_json_get(finding, "details"));
    }
    fl_page_left_out(out, shown - FINDINGS_MAX, "Findings");
    fl_markup(out, "</figure>\n");
}

void fl_section_findings(const struct fl_page *page, const cJSON *entry)
{
    int arms = 0;
    int left_out = 0;

    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        int count;
        const cJSON *trial = fl_entries_first_with_findings(arm, &count);
        if (trial && arms++ == 0)
            fl_page_heading(page, "What was found inside");
        if (trial && fl_page_is_full(page))
            left_out++;
        else if (trial)
            render_findings(page->out, arm, trial, count);
    }
    fl_page_left_out(page->out, left_out, "Arms");
}

static double weight_of(const cJSON *pool)
{
    return fl_streq(pool->string, FL_EVIDENCE_UNPOOLED) ? -1 : pool->valuedouble;
}

static int largest_first(const void *left, const void *right)
{
    double a = weight_of(*(cJSON *const *)left);
    double b = weight_of(*(cJSON *const *)right);

    return (a < b) - (a > b);
}

/* `peaks` are the pools, each with its largest count in any arm. */
static void render_pools(GString *out, const cJSON *entry, const cJSON *pools,
                         const GPtrArray *peaks)
{
    double largest = fmax(((const cJSON *)peaks->pdata[0])->valuedouble,
                          ((const cJSON *)peaks->pdata[peaks->len - 1])->valuedouble);

    fl_markup(out, "<figure class=\"card %s\"><figcaption><b>%s</b></figcaption>\n",
              fl_page_role(entry, pools->string), pools->string);
    for (guint i = 0; i < MIN(peaks->len, POOLS_MAX); i++) {
        const char *name = ((const cJSON *)peaks->pdata[i])->string;
        double count = fl_json_number(pools, name, 0);
        fl_markup(out,
                  "<div class=\"pool\"><p><span>%s</span> <b>%.0f</b></p><svg aria-hidden=\"true\">"
                  "<rect width=\"%.1f%%\" height=\"100%%\"/></svg></div>\n",
                  name, count, 100 * count / fmax(largest, 1));
    }
    fl_markup(out, "</figure>\n");
}

void fl_section_pools(const struct fl_page *page, const cJSON *entry)
{
    g_autoptr(cJSON) by_arm = cJSON_CreateObject();
    g_autoptr(cJSON) peaks = cJSON_CreateObject();
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms")) {
        cJSON *pools = cJSON_GetArraySize(by_arm) < POOLED_ARMS_MAX
                           ? fl_evidence_pools(page->source, fl_evidence_typical_trial(entry, arm))
                           : NULL;
        FL_JSON_EACH_KEY (pool, pools ? fl_json_put(by_arm, arm->string, pools) : NULL)
            fl_json_put_number(peaks, pool->string,
                               fmax(fl_json_number(peaks, pool->string, 0), pool->valuedouble));
    }
    FL_JSON_EACH (peak, peaks)
        g_ptr_array_add(sorted, peak);
    if (!sorted->len)
        return;
    g_ptr_array_sort(sorted, largest_first);
    fl_page_heading(page, "Threads by pool");
    fl_markup(
        page->out,
        "<p class=\"aside\">The largest pools in a thread dump of each arm's middle trial, on one "
        "scale.</p>\n<div class=\"panels\" data-count=\"%d\">\n",
        cJSON_GetArraySize(by_arm));
    FL_JSON_EACH (pools, by_arm)
        render_pools(page->out, entry, pools, sorted);
    fl_markup(page->out, "</div>\n");
}
