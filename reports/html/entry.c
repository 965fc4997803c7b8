/* All that the page says of one scenario, below its answers. */
#include "lib/text.h"
#include "reports/html/sections.h"
#include "reports/layout.h"
#include "reports/setups.h"
#include "reports/tables.h"

enum {
    OPEN_ROWS_MIN = 8,
    UNJUDGED_ROWS_MAX = 200,
    SHARED_CHARACTERS_MAX = 3000,
};

static void render_failure(GString *out, const cJSON *arm)
{
    const cJSON *trial = fl_result_failed_trial(arm);
    const char *reason = fl_json_string(trial ? trial : arm, "reason");

    if (!reason)
        return;
    fl_markup(out,
              "<figure class=\"card long\"><figcaption><b>%s</b> <span>%s</span></figcaption>\n<p>",
              arm->string, trial ? "failed" : "was not run");
    fl_page_prose(out, reason);
    fl_markup(out, "</p>\n");
    if (fl_json_string(trial, "last_lines"))
        fl_markup(out, "<p class=\"label\">The %s's last lines</p><pre>%s</pre>\n",
                  fl_entries_culprit(trial), fl_json_string(trial, "last_lines"));
    FL_JSON_EACH (file, fl_json_get(trial, "files"))
        fl_markup(out, "<p class=\"aside\">More in <code>%s</code></p>\n", file->valuestring);
    fl_markup(out, "</figure>\n");
}

static void render_medians(GString *out, const cJSON *entry)
{
    int left_out;
    g_autoptr(GPtrArray) table = fl_tables_medians(entry, UNJUDGED_ROWS_MAX, &left_out);
    guint open_end = 1;

    FL_JSON_EACH_KEY (metric, fl_json_get(entry, "metrics"))
        open_end += fl_tables_is_judged(entry, metric->string);
    if (open_end == 1)
        open_end = MIN(table->len, 1 + OPEN_ROWS_MIN);
    fl_page_table_rows(out, table, 1, open_end, false);
    if (open_end == table->len)
        return;
    fl_markup(out, "<details class=\"more\"><summary>Other metrics</summary>\n");
    fl_page_table_rows(out, table, open_end, table->len, false);
    fl_page_left_out(out, left_out, "Metrics");
    fl_markup(out, "</details>\n");
}

static void render_arms(const struct fl_page *page, const cJSON *entry)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    GPtrArray *differences = fl_setups_differences(entry, shared);
    g_autofree char *clipped = fl_clip(shared->str, SHARED_CHARACTERS_MAX);
    bool has_several = cJSON_GetArraySize(fl_json_get(entry, "arms")) > 1;

    fl_page_heading(page, has_several ? "The arms, side by side" : "Settings and figures");
    if (has_several && differences->len == 1)
        fl_markup(page->out, "<p>The arms' settings do not differ, unless masked values or the "
                             "order of jvm_args do.</p>\n");
    fl_page_table(page->out, differences, false);
    if (shared->len)
        fl_markup(page->out, "<p class=\"aside\">%s: %s.</p>\n",
                  has_several ? "In every arm" : "Settings", clipped);
    if (fl_result_count_trials(entry) > 0)
        render_medians(page->out, entry);
    FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
        render_failure(page->out, arm);
}

static void render_proof(const struct fl_page *page, const cJSON *entry)
{
    const char *faulty = fl_json_string(fl_entries_first_showing(entry, "symptom"), "arm");
    bool has_fault = faulty ? fl_result_arm_works(fl_result_arm(entry, faulty))
                            : fl_entries_count_working_arms(entry) > 1;

    if (fl_result_count_trials(entry) == 0)
        return;
    fl_page_heading(page, has_fault && !fl_json_string(entry, "reason")
                              ? "Proof that the fault landed"
                              : "What was applied");
    fl_markup(
        page->out,
        "<p class=\"aside\">A trial is sound only if its limits read back from the kernel as they "
        "were set, its neighbors worked throughout, its dependencies lived and got their faults, "
        "and its syscall rules fired.</p>\n");
    fl_page_table(page->out, fl_setups_proof(entry), false);
}

void fl_section_entry(const struct fl_page *page, const cJSON *entry)
{
    const cJSON *scenario = fl_json_get(entry, "scenario");

    if (fl_json_string(scenario, "description"))
        fl_markup(page->out, "<p class=\"about\">%s</p>\n",
                  fl_json_string(scenario, "description"));
    if (fl_json_string(scenario, "source"))
        fl_markup(page->out, "<p class=\"aside\">Source: %s</p>\n",
                  fl_json_string(scenario, "source"));
    render_arms(page, entry);
    fl_section_judged(page, entry);
    fl_section_timelines(page, entry);
    fl_section_findings(page, entry);
    fl_section_pools(page, entry);
    render_proof(page, entry);
}

void fl_section_open_fold(GString *out, const char *verdict, const char *label, bool is_open)
{
    fl_markup(out, "<details class=\"fold\"%s><summary>", is_open ? " open" : "");
    if (verdict)
        fl_page_badge(out, verdict);
    fl_markup(out, " %s</summary>\n", label);
}
