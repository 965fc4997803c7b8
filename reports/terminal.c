#include "reports/terminal.h"

#include "lib/result.h"
#include "lib/text.h"
#include "reports/advice.h"
#include "reports/colour.h"
#include "reports/conclusions.h"
#include "reports/findings.h"
#include "reports/layout.h"
#include "reports/sentences.h"
#include "reports/story.h"
#include "reports/tables.h"

enum {
    TERM_COLUMNS_MAX = 24,
    UNJUDGED_ROWS_MAX = 30,
};

int fl_terminal_arm_columns(const cJSON *entry)
{
    int width = 0;

    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms"))
        width = MAX(width, (int)strlen(arm->string));
    return MIN(width, TERM_COLUMNS_MAX);
}

static const char *jdk_of(const cJSON *arm)
{
    return fl_json_string(fl_json_get(arm, "jdk"), "version");
}

/* NULL if the arms have none, or differ. */
static const char *shared_jdk(const cJSON *entry)
{
    const cJSON *arms = fl_json_get(entry, "arms");

    FL_JSON_EACH (arm, arms)
        if (!fl_streq(jdk_of(arm), jdk_of(arms->child)))
            return NULL;
    return jdk_of(fl_json_first(arms));
}

static void render_title(GString *out, const cJSON *entry, const cJSON *result, const cJSON *point,
                         const char *jdk)
{
    const char *title = fl_json_string(fl_json_get(entry, "scenario"), "title");
    g_autofree char *label = fl_sentence_label(fl_json_string(entry, "name"), point);
    g_autofree char *host = fl_sentence_host(result);

    fl_layout_paragraph(out, "", "%s%s%s", label, title ? ": " : "", title ? title : "");
    fl_layout_paragraph(out, "", "%s%s%s%s", jdk ? "JDK " : "", jdk ? jdk : "", jdk ? ", " : "",
                        host);
    g_string_append_c(out, '\n');
}

void fl_terminal_heading(GString *out, const cJSON *entry, const cJSON *result)
{
    render_title(out, entry, result, fl_json_get(entry, "point"), shared_jdk(entry));
}

void fl_terminal_title(GString *out, const cJSON *entry, const cJSON *result)
{
    render_title(out, entry, result, NULL,
                 fl_json_follow(entry, "point.jdk") ? NULL : shared_jdk(entry));
}

static bool has_variables(const cJSON *arm)
{
    return fl_json_first(
        fl_json_get(fl_json_get(fl_json_get(arm, "settings"), "container"), "env"));
}

/* The first arm in full, and the others by how they differ from it. */
void fl_terminal_arms(GString *out, const cJSON *entry)
{
    const cJSON *first = fl_json_first(fl_json_get(entry, "arms"));
    g_autoptr(GString) lines = g_string_new(NULL);

    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms")) {
        g_autofree char *differences = fl_sentence_differences(
            fl_json_get(arm, "settings"), arm == first ? NULL : fl_json_get(first, "settings"));
        g_autoptr(GString) text = g_string_new(differences);
        if (!text->len && arm == first)
            g_string_append(text, "the defaults");
        else if (!text->len)
            g_string_printf(text, "as %s%s", first->string,
                            has_variables(arm) ? ", unless the masked values in env differ" : "");
        if (!shared_jdk(entry) && jdk_of(arm))
            g_string_append_printf(text, " (on JDK %s)", jdk_of(arm));
        if (fl_json_string(arm, "reason") && !fl_result_has_verdict(entry, FL_VERDICT_UNSUPPORTED))
            g_string_printf(text, "not run: %s", fl_json_string(arm, "reason"));
        fl_layout_definition(lines, fl_terminal_arm_columns(entry), arm->string, text->str);
    }
    fl_layout_fold(out, g_string_append_c(lines, '\n')->str);
}

static void render_table(GString *out, const cJSON *entry)
{
    int left_out;
    g_autoptr(GPtrArray) table = fl_tables_medians(entry, UNJUDGED_ROWS_MAX, &left_out);

    if (fl_json_number(entry, "rounds", 0) == 0)
        return;
    fl_table_render(out, table, true);
    if (left_out)
        g_string_append_printf(out, "  and %d more in result.json\n", left_out);
    g_string_append_c(out, '\n');
}

static void render_conclusions(GString *out, const cJSON *entry)
{
    static const char *const kinds[] = {"symptom", "cause", "cure", NULL};
    int width = 0;

    if (!fl_json_first(fl_json_get(entry, "expectations")))
        fl_layout_paragraph(out, "", FL_SENTENCE_UNCHECKED);
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        width = MAX(width, (int)strlen(fl_json_string(expectation, "verdict")));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (fl_conclusion_on(entry, kinds[i]))
            fl_layout_paragraph(out, "", "%s", fl_conclusion_on(entry, kinds[i]));
        FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
            if (!fl_result_shows(expectation, kinds[i]))
                continue;
            g_autofree char *sentence = fl_sentence_expectation(entry, expectation);
            fl_layout_judged(out, width, fl_json_string(expectation, "verdict"), sentence);
        }
    }
    g_string_append_c(out, '\n');
}

/* An arm's first trial with findings speaks for it. */
static void render_findings(GString *out, const cJSON *arm)
{
    const cJSON *trials = fl_json_get(arm, "trials");
    int count;
    const cJSON *first = fl_entries_first_with_findings(arm, &count);

    if (!first)
        return;
    fl_layout_paragraph(out, "", "Found in %s, in %d of %d trials. From trial %.0f:", arm->string,
                        count, cJSON_GetArraySize(trials), fl_json_number(first, "round", 0));
    FL_JSON_EACH (finding, fl_json_get(first, "findings"))
        fl_findings_render(out, "  ", finding);
    g_string_append_c(out, '\n');
}

static void render_target(GString *out, const cJSON *entry)
{
    FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
        if (fl_entries_target_finding(arm))
            fl_layout_paragraph(out, "Target: ", "%s", fl_entries_target_finding(arm));
}

static void render_images(GString *out, struct fl_points points)
{
    g_autoptr(cJSON) images = fl_entries_images(points);

    FL_JSON_EACH (image, images)
        fl_layout_paragraph(out, "Image: ", "%s", image->valuestring);
}

void fl_terminal_caveats(GString *out, const cJSON *entry)
{
    FL_JSON_EACH_KEY (simulation, fl_json_get(entry, "simulations"))
        fl_layout_paragraph(out, "Simulated: ", "%s. %s", simulation->string,
                            simulation->valuestring);
    FL_JSON_EACH (note, fl_json_get(entry, "notes"))
        fl_layout_paragraph(out, "Note: ", "%s", note->valuestring);
}

void fl_terminal_shared_caveats(GString *out, struct fl_points points)
{
    g_autoptr(cJSON) all = fl_entries_caveats(points);

    render_images(out, points);
    fl_terminal_caveats(out, all);
}

static void render_failed_output(GString *out, const cJSON *trial, const char *folder)
{
    if (!fl_json_string(trial, "last_lines"))
        return;
    g_string_append_printf(out, "The %s's last lines:\n", fl_entries_culprit(trial));
    fl_layout_lines(out, "  | ", fl_json_string(trial, "last_lines"));
    FL_JSON_EACH (file, fl_json_get(trial, "files"))
        fl_layout_paragraph(out, "More: ", "%s/%s", folder, file->valuestring);
}

void fl_terminal_failed_output(GString *out, const cJSON *entry, const char *folder)
{
    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        render_failed_output(out, fl_json_get(arm, "preparation"), folder);
        FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
            render_failed_output(out, trial, folder);
    }
}

static void render_ending(GString *out, const char *advice, const char *folder, const char *lead,
                          const cJSON *judged)
{
    if (advice)
        fl_layout_paragraph(out, "Next: ", "%s", advice);
    if (folder) {
        fl_layout_paragraph(out, "Result: ", "%s/result.json", folder);
        fl_layout_paragraph(out, "Report: ", "%s/report.html", folder);
    }
    g_string_append(out, lead);
    fl_colour_append(out, fl_json_string(judged, "verdict"));
    g_string_append_c(out, '\n');
}

void fl_terminal_ending(GString *out, const cJSON *result, const char *folder, const char *lead)
{
    g_autofree char *advice = fl_advice_for_result(result, folder);

    render_ending(out, advice, folder, lead, result);
}

void fl_terminal_entry(GString *out, const cJSON *entry, const cJSON *result, const char *folder)
{
    bool has_run =
        !fl_result_has_verdict(entry, FL_VERDICT_UNSUPPORTED) && fl_json_get(entry, "duration");

    fl_terminal_heading(out, entry, result);
    if (has_run) {
        fl_terminal_arms(out, entry);
        render_table(out, entry);
    }
    if (!fl_json_string(entry, "reason"))
        render_conclusions(out, entry);
    if (has_run) {
        FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
            render_findings(out, arm);
        render_target(out, entry);
        render_images(out, (struct fl_points){entry, 1});
        fl_terminal_caveats(out, entry);
    }
    fl_terminal_failed_output(out, entry, folder);
    if (fl_json_string(entry, "reason"))
        fl_layout_paragraph(out, "Reason: ", "%s", fl_json_string(entry, "reason"));
    render_ending(out, fl_advice_for_entry(entry),
                  fl_entries_all(result).count == 1 ? folder : NULL, "Verdict: ", entry);
}

void fl_terminal_closing(GString *out, const cJSON *result, const char *folder)
{
    const cJSON *entries = fl_json_get(result, "scenarios");
    const char *verdict = fl_json_string(result, "verdict");
    bool has_several = cJSON_GetArraySize(entries) > 1;

    if (has_several) {
        g_string_append_c(out, '\n');
        FL_JSON_EACH (entry, entries)
            fl_layout_judged(out, (int)strlen("inconclusive"), fl_json_string(entry, "verdict"),
                             fl_json_string(entry, "name"));
        g_string_append_c(out, '\n');
    }
    if (has_several || !fl_streq(verdict, fl_json_string(fl_json_first(entries), "verdict")))
        fl_terminal_ending(out, result, has_several ? folder : NULL, "Verdict of the run: ");
}

void fl_terminal_story(GString *out, const cJSON *result, const char *folder)
{
    g_autoptr(fl_story) story = fl_story_new(result);

    fl_layout_paragraph(out, "", "%s", story->title);
    fl_layout_paragraph(out, "", "%s", story->extent);
    for (guint i = 0; i < story->alarms->len; i++)
        fl_layout_paragraph(out, "Warning: ", "%s", (const char *)story->alarms->pdata[i]);
    g_string_append_c(out, '\n');
    for (guint i = 0; i < story->answers->len; i++) {
        const GPtrArray *row = story->answers->pdata[i];
        fl_layout_definition(out, (int)strlen("What was checked"), row->pdata[0], row->pdata[1]);
    }
    render_ending(g_string_append_c(out, '\n'), NULL, folder, "Verdict: ", result);
}
