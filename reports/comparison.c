#include "reports/comparison.h"

#include "lib/result.h"
#include "lib/text.h"
#include "reports/changes.h"
#include "reports/layout.h"
#include "reports/sentences.h"
#include "reports/terminal.h"

#include <math.h>

#define INDENT "            "

enum {
    MARK_COLUMNS = 8
};

static void render_heading(GString *out, const cJSON *result)
{
    g_autofree char *title = fl_changes_title(result);
    g_autofree char *host = fl_sentence_host(result);
    g_auto(GStrv) gated = fl_json_to_strv(fl_json_follow(result, "comparison.gate"));
    g_autofree char *gate = g_strjoinv(", ", gated);

    fl_layout_paragraph(out, "", "%s", title);
    if (fl_json_get(result, "host"))
        fl_layout_paragraph(out, "", "%s", host);
    if (gated[0])
        fl_layout_paragraph(out, "", "Gated metrics: %s. The others only advise.", gate);
}

static void render_group(GString *out, const struct fl_change_group *group)
{
    static const char *const details[][2] = {
        {"old", INDENT "Old: "}, {"new", INDENT "New: "}, {"accepted", INDENT "Reason: "}};
    const cJSON *change = group->first;

    fl_layout_judged(out, MARK_COLUMNS, fl_changes_mark(change),
                     fl_json_string(change, "sentence"));
    if (group->places[0])
        fl_layout_paragraph(out, INDENT "In ", "%s", group->places);
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++)
        if (fl_json_string(change, details[i][0]))
            fl_layout_paragraph(out, details[i][1], "%s", fl_json_string(change, details[i][0]));
    if (fl_json_string(change, "last_lines"))
        fl_layout_lines(out, INDENT "| ", fl_json_string(change, "last_lines"));
}

static void render_section(GString *out, const cJSON *result, const char *section,
                           const char *heading)
{
    g_autoptr(GPtrArray) groups = fl_changes_group(result, section);

    if (groups->len)
        g_string_append_printf(out, "\n%s\n", heading);
    for (guint i = 0; i < groups->len; i++)
        render_group(out, groups->pdata[i]);
}

static void render_doubts(GString *out, const cJSON *result)
{
    g_autoptr(GPtrArray) lines = fl_changes_doubts(result);

    if (lines->len)
        g_string_append(out, "\n" FL_CHANGES_DOUBTS_HEADING "\n");
    for (guint i = 0; i < lines->len; i++)
        fl_layout_paragraph(out, "  - ", "%s", (const char *)lines->pdata[i]);
}

void fl_comparison_render(GString *out, const cJSON *result, const char *folder)
{
    g_autofree char *extent = fl_changes_extent(result);

    render_heading(out, result);
    fl_layout_paragraph(out, "", "%s", extent);
    render_section(out, result, "incidents", "Incidents");
    render_section(out, result, "breaks", "Arms and expectations");
    render_section(out, result, "decisions", "The JVM's decisions and flags");
    render_section(out, result, "metrics", "Metrics");
    render_doubts(out, result);
    render_section(out, result, "coverage", "Not compared");
    g_string_append_c(out, '\n');
    fl_terminal_shared_caveats(out, fl_entries_all(result));
    if (fl_streq(fl_json_string(result, "kind"), "diff"))
        fl_layout_paragraph(out, "Note: ", FL_CHANGES_DRIFT_NOTE);
    fl_terminal_ending(out, result, folder, "Verdict: ");
}

static char *describe_time(double least, double most)
{
    double unit = most < 120 ? 1 : most < 7200 ? 60 : 3600;
    const char *name = unit == 1 ? "s" : unit == 60 ? "min" : "h";

    least = ceil(least / unit);
    most = ceil(most / unit);
    return least < most ? g_strdup_printf("%.0f to %.0f %s", least, most, name)
                        : g_strdup_printf("%.0f %s", most, name);
}

static void add_forecast_row(GPtrArray *table, const char *label, const cJSON *forecast)
{
    GPtrArray *row = fl_table_add_row(table, label);
    g_autofree char *time = describe_time(fl_json_number(forecast, "least_seconds", 0),
                                          fl_json_number(forecast, "most_seconds", 0));

    g_ptr_array_add(row, g_strdup_printf("2 x %.0f", fl_json_number(forecast, "arms", 0)));
    g_ptr_array_add(row,
                    g_strdup_printf("%.0f to %.0f", fl_json_number(forecast, "fewest_rounds", 0),
                                    fl_json_number(forecast, "most_rounds", 0)));
    g_ptr_array_add(row,
                    g_strconcat(time, fl_json_flag(forecast, "guessed") ? " (guess)" : "", NULL));
}

void fl_comparison_forecast(GString *out, const cJSON *result)
{
    g_autoptr(GPtrArray) table = fl_table_new();
    g_autoptr(GString) obstacles = g_string_new(NULL);
    GPtrArray *header = fl_table_add_row(table, "scenario");
    double least = 0;
    double most = 0;
    bool has_guessed = false;

    for (const char *const *name = (const char *[]){"arms", "rounds", "time", NULL}; *name; name++)
        g_ptr_array_add(header, g_strdup(*name));
    FL_JSON_EACH (forecast, fl_json_follow(result, "comparison.forecast")) {
        g_autofree char *label =
            fl_sentence_label(fl_json_string(forecast, "scenario"), fl_json_get(forecast, "point"));
        if (fl_json_string(forecast, "reason"))
            fl_layout_paragraph(obstacles, "Cannot run: ", "%s: %s", label,
                                fl_json_string(forecast, "reason"));
        else
            add_forecast_row(table, label, forecast);
        least += fl_json_number(forecast, "least_seconds", 0);
        most += fl_json_number(forecast, "most_seconds", 0);
        has_guessed |= fl_json_flag(forecast, "guessed");
    }
    render_heading(out, result);
    g_string_append_c(out, '\n');
    if (table->len > 1) {
        fl_table_render(out, table, true);
        g_string_append_c(out, '\n');
    }
    g_string_append(out, obstacles->str);
    if (has_guessed)
        fl_layout_paragraph(
            out, "Note: ",
            "A guess is the declared phases, and 2 s more a trial. Give the scenario "
            "a trial_time for a better figure.");
    g_autofree char *time = describe_time(least, most);
    if (table->len > 1)
        fl_layout_paragraph(out, "Dry run: ", "it may take %s. Nothing was started.", time);
    else
        fl_layout_paragraph(out, "Dry run: ", "nothing could be compared.");
}
