/* A card for each judged metric: its trials, its ratios and its verdicts. */
#include "lib/result.h"
#include "lib/text.h"
#include "reports/entries.h"
#include "reports/html/sections.h"
#include "reports/html/strips.h"
#include "reports/sentences.h"
#include "reports/tables.h"

#include <math.h>

static void render_ratios(GString *out, const cJSON *entry, const char *metric)
{
    g_autoptr(GArray) ratios = g_array_new(false, false, sizeof(struct fl_ratio_strip));

    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        const char *arm = fl_json_string(expectation, "arm");
        struct fl_ratio_strip strip = {arm,
                                       fl_json_string(expectation, "versus"),
                                       expectation,
                                       fl_json_number(expectation, "at_least", NAN),
                                       fl_json_number(expectation, "at_most", NAN),
                                       fl_page_role(entry, arm)};
        if (fl_streq(fl_json_string(expectation, "metric"), metric) &&
            !isnan(fl_result_ratio(expectation, "ratio")))
            g_array_append_val(ratios, strip);
    }
    fl_strips_ratios(out, ratios);
}

static void render_verdicts(GString *out, const cJSON *entry, const char *metric)
{
    fl_markup(out, "<ul class=\"verdicts\">\n");
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        if (!fl_streq(fl_json_string(expectation, "metric"), metric))
            continue;
        const char *shows = fl_json_string(expectation, "shows");
        g_autofree char *sentence = fl_sentence_expectation(entry, expectation);
        fl_page_badge(g_string_append(out, "<li>"), fl_json_string(expectation, "verdict"));
        fl_markup(out, " <span><b>%s%s</b>%s</span></li>\n", shows, shows ? ": " : "", sentence);
    }
    fl_markup(out, "</ul>\n");
}

static void render_card(const struct fl_page *page, const cJSON *entry, const char *metric)
{
    g_autoptr(GPtrArray) arms = g_ptr_array_new();

    FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
        g_ptr_array_add(arms, arm);
    fl_markup(page->out,
              "<figure class=\"card\"><figcaption><b>%s</b> <span>%s</span></figcaption>\n", metric,
              fl_result_metric_text(entry, metric, "help"));
    fl_strips_trials(page->out, entry, metric, arms);
    render_ratios(page->out, entry, metric);
    render_verdicts(page->out, entry, metric);
    fl_markup(page->out, "</figure>\n");
}

void fl_section_judged(const struct fl_page *page, const cJSON *entry)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    int left_out = 0;

    if (!fl_json_first(fl_json_get(entry, "expectations")))
        return;
    fl_page_heading(page, "The judged metrics");
    if (fl_result_count_trials(entry) > 0)
        fl_markup(page->out, "<p class=\"aside\">" FL_STRIPS_LEGEND "</p>\n");
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        char *metric = (char *)fl_json_string(expectation, "metric");
        if (!g_hash_table_add(seen, metric))
            continue;
        if (fl_page_is_full(page))
            left_out++;
        else
            render_card(page, entry, metric);
    }
    fl_page_left_out(page->out, left_out, "Metrics");
}
