/* report.html: one file, with no script and nothing to fetch. */
#include "lib/secrets.h"
#include "reports/answers.h"
#include "reports/entries.h"
#include "reports/html/sections.h"
#include "reports/layout.h"
#include "reports/provenance.h"
#include "reports/sentences.h"
#include "reports/story.h"

enum {
    LISTED_ENTRIES_MAX = 2000
};

__asm__(".pushsection .rodata\n"
        "page_style: .incbin \"reports/html/style.css\"\n"
        ".byte 0\n"
        ".popsection");
extern const char page_style[] __attribute__((visibility("hidden")));

static void render_head(GString *out, const fl_story *story, const char *verdict)
{
    fl_markup(out,
              "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" "
              "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
              "<link rel=\"icon\" href=\"data:,\">\n<title>%s: %s</title>\n",
              verdict, story->title);
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", page_style);
    fl_markup(out, "<svg class=\"patterns\" aria-hidden=\"true\"><pattern id=\"hatch\" width=\"6\" "
                   "height=\"6\" "
                   "patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">"
                   "<rect width=\"1.5\" height=\"6\"/></pattern></svg>\n<main>\n");
}

static void render_opening(GString *out, const fl_story *story, const char *verdict)
{
    fl_page_badge(g_string_append(out, "<header>\n<p class=\"status\">"), verdict);
    fl_markup(out, " <span>%s</span></p>\n<h1>%s</h1>\n", story->extent, story->title);
    for (guint i = 0; i < story->alarms->len; i++) {
        fl_page_prose(g_string_append(out, "<p class=\"alarm\">"), story->alarms->pdata[i]);
        fl_markup(out, "</p>\n");
    }
    fl_page_definitions(out, "answers", story->answers);
    fl_markup(out, "</header>\n");
}

static void render_fold(const struct fl_page *page, const cJSON *entry, const char *label)
{
    g_autoptr(GPtrArray) answers = fl_table_new();

    fl_answers_add(answers, entry);
    fl_section_open_fold(page->out, fl_json_string(entry, "verdict"), label, false);
    fl_page_definitions(page->out, "facts", answers);
    fl_section_entry(&(struct fl_page){page->out, page->source, page->level + 1}, entry);
    fl_markup(page->out, "</details>\n");
}

static void render_entries(const struct fl_page *page)
{
    g_autoptr(GPtrArray) entries = fl_entries_worst_first(page->source->result);
    int undetailed = 0;

    fl_page_heading(page, "Each scenario run, worst first");
    for (guint i = 0; i < MIN(entries->len, LISTED_ENTRIES_MAX); i++) {
        g_autofree char *label = fl_sentence_entry(entries->pdata[i]);
        if (!fl_page_is_full(page)) {
            render_fold(page, entries->pdata[i], label);
            continue;
        }
        if (undetailed++ == 0)
            fl_markup(
                page->out,
                "<p class=\"aside\">To keep this page small, the rest have only their verdicts. "
                "Their trials are in trials.csv.</p>\n");
        fl_page_badge(g_string_append(page->out, "<p>"),
                      fl_json_string(entries->pdata[i], "verdict"));
        fl_markup(page->out, " %s</p>\n", label);
    }
    fl_page_left_out(page->out, (int)entries->len - LISTED_ENTRIES_MAX, "Scenario runs");
}

static void render_provenance(const struct fl_page *page)
{
    const cJSON *result = page->source->result;
    g_autoptr(GPtrArray) caveats = fl_provenance_caveats(result);
    g_autoptr(GPtrArray) facts = fl_provenance_facts(result);
    g_autofree char *command = fl_provenance_command(result);

    fl_page_heading(page, "What was simulated or injected");
    if (!caveats->len || !g_str_equal(((GPtrArray *)caveats->pdata[0])->pdata[0], "Simulated"))
        fl_markup(page->out, "<p>Nothing was.</p>\n");
    fl_page_definitions(page->out, "facts", caveats);
    fl_page_heading(page, "The host, and how to run it again");
    fl_page_definitions(page->out, "facts", facts);
    fl_markup(page->out, "<pre>%s</pre>\n", command);
    if (strstr(command, FL_MASK))
        fl_markup(page->out,
                  "<p class=\"aside\">Put the masked values back in place of " FL_MASK ".</p>\n");
}

void fl_html_render(GString *out, const struct fl_report_source *source)
{
    const cJSON *result = source->result;
    const char *verdict = fl_json_string(result, "verdict");
    struct fl_page page = {out, source, 2};
    g_autoptr(fl_story) story = fl_story_new(result);

    render_head(out, story, verdict);
    render_opening(out, story, verdict);
    fl_section_sweeps(&page);
    if (fl_json_get(result, "comparison"))
        fl_section_comparison(&page);
    else if (fl_entries_all(result).count > 1)
        render_entries(&page);
    else if (story->lead)
        fl_section_entry(&page, story->lead);
    render_provenance(&page);
    fl_markup(out, "</main>\n</body>\n</html>\n");
}
