#include "reports/listings.h"

#include "lib/text.h"
#include "reports/layout.h"

enum {
    TERM_COLUMNS = 18
};

static void render_named(GString *out, const cJSON *items, const char *text_key)
{
    FL_JSON_EACH (item, items) {
        const char *problem = fl_json_string(item, "problem");
        fl_layout_definition(out, TERM_COLUMNS, fl_json_string(item, "name"),
                             problem ? problem : fl_json_string(item, text_key));
    }
}

void fl_listing_catalog(GString *out, const cJSON *listing)
{
    g_string_append(out, "Scenarios, for `faultlab run NAME`:\n");
    render_named(out, fl_json_get(listing, "scenarios"), "title");
    g_string_append(out, "\nPlugins, for a scenario's \"plugin\":\n");
    render_named(out, fl_json_get(listing, "plugins"), "summary");
    g_string_append(out, "\nTools, for a neighbor's \"tool\":\n");
    render_named(out, fl_json_get(listing, "tools"), "summary");
}

static void render_scenario(GString *out, const cJSON *scenario, const char *path)
{
    static const char *const paragraphs[] = {"title", "description", "source"};
    g_autoptr(cJSON) rest = cJSON_Duplicate(scenario, true);

    fl_layout_paragraph(out, "Scenario ", "%s (%s)", fl_json_string(scenario, "name"), path);
    for (size_t i = 0; i < G_N_ELEMENTS(paragraphs); i++) {
        const char *text = fl_json_string(scenario, paragraphs[i]);
        if (text) {
            g_string_append_c(out, '\n');
            fl_layout_paragraph(out, "  ", "%s", text);
        }
        cJSON_DeleteItemFromObjectCaseSensitive(rest, paragraphs[i]);
    }
    g_string_append_c(out, '\n');
    FL_JSON_EACH_KEY (member, rest) {
        bool has_rows = cJSON_IsObject(member->child);
        g_autofree char *text = has_rows ? NULL : fl_json_to_text(member);
        fl_layout_paragraph(out, "  ", "%s: %s", member->string, text ? text : "");
        FL_JSON_EACH (row, has_rows ? member : NULL) {
            g_autofree char *json = fl_json_to_text(row);
            fl_layout_paragraph(out, "    ", "%s %s", row->string ? row->string : "-", json);
        }
    }
}

static void render_option(GString *out, const cJSON *option)
{
    g_autoptr(GString) text = g_string_new(fl_json_string(option, "help"));

    g_string_append_printf(text, " (%s", fl_json_string(option, "type"));
    FL_JSON_EACH (choice, fl_json_get(option, "choices"))
        g_string_append_printf(text, ", %s", choice->valuestring);
    if (fl_json_get(option, "max"))
        g_string_append_printf(text, ", %.15g to %.15g", fl_json_number(option, "min", 0),
                               fl_json_number(option, "max", 0));
    if (fl_json_flag(option, "required"))
        g_string_append(text, "; required");
    if (fl_json_string(option, "default"))
        g_string_append_printf(text, "; default %s", fl_json_string(option, "default"));
    g_string_append_c(text, ')');
    fl_layout_definition(out, TERM_COLUMNS, option->string, text->str);
}

static void render_metrics(GString *out, const char *heading, const cJSON *metrics)
{
    if (fl_json_first(metrics))
        g_string_append_printf(out, "\n%s\n", heading);
    FL_JSON_EACH_KEY (metric, metrics) {
        const char *unit = fl_json_string(metric, "unit");
        g_autoptr(GString) text = g_string_new(fl_json_string(metric, "help"));
        if (unit)
            g_string_append_printf(text, " (%s)", unit);
        fl_layout_definition(out, TERM_COLUMNS, metric->string, text->str);
    }
}

static void render_plugin(GString *out, const cJSON *plugin, const cJSON *runner_metrics)
{
    fl_layout_paragraph(out, "Plugin ", "%s: %s", fl_json_string(plugin, "name"),
                        fl_json_string(plugin, "summary"));
    if (fl_json_first(fl_json_get(plugin, "options")))
        g_string_append(out, "\nOptions, under \"params\":\n");
    FL_JSON_EACH (option, fl_json_get(plugin, "options"))
        render_option(out, option);
    render_metrics(out, "Metrics:", fl_json_get(plugin, "metrics"));
    render_metrics(out, "Metrics that faultlab adds for any plugin:", runner_metrics);
    if (fl_json_first(fl_json_get(plugin, "needs")))
        g_string_append(out, "\nNeeds:\n");
    FL_JSON_EACH (need, fl_json_get(plugin, "needs")) {
        const char *name = fl_json_string(need, "name");
        fl_layout_paragraph(out, "  ", "%s", name ? name : "a JDK");
    }
}

static void render_tool(GString *out, const cJSON *tool)
{
    fl_layout_paragraph(out, "Neighbor tool ", "%s: %s", fl_json_string(tool, "name"),
                        fl_json_string(tool, "summary"));
    g_string_append(out, "\nOptions, under a neighbor's \"options\":\n");
    FL_JSON_EACH (option, fl_json_get(tool, "options"))
        render_option(out, option);
    render_metrics(out, "Metrics, each as NEIGHBOR.METRIC:", fl_json_get(tool, "metrics"));
}

void fl_listing_description(GString *out, const cJSON *listing)
{
    const cJSON *scenario = fl_json_get(listing, "scenario");
    const cJSON *plugin = fl_json_get(listing, "plugin");

    if (scenario)
        render_scenario(out, scenario, fl_json_string(listing, "path"));
    if (scenario && plugin)
        g_string_append_c(out, '\n');
    if (plugin)
        render_plugin(out, plugin, fl_json_get(listing, "runner_metrics"));
    if (fl_json_get(listing, "tool"))
        render_tool(out, fl_json_get(listing, "tool"));
}

void fl_listing_validation(GString *out, const cJSON *listing)
{
    FL_JSON_EACH (file, fl_json_get(listing, "files")) {
        g_autofree char *line = g_strconcat(fl_json_string(file, "path"), ": valid", NULL);
        if (fl_json_flag(file, "valid"))
            fl_layout_lines(out, "", line);
    }
}

void fl_listing_jdks(GString *out, const cJSON *listing)
{
    FL_JSON_EACH (jdk, fl_json_get(listing, "jdks")) {
        g_autofree char *line = g_strdup_printf(
            "%-10s %s (%s%s)", fl_json_string(jdk, "version"), fl_json_string(jdk, "home"),
            fl_json_string(jdk, "found_in"), fl_json_flag(jdk, "default") ? ", default" : "");
        fl_layout_lines(out, "", line);
    }
    if (fl_json_string(listing, "advice"))
        fl_layout_paragraph(out, "", "No JDK was found. %s.", fl_json_string(listing, "advice"));
}

void fl_listing_doctor(GString *out, const cJSON *listing)
{
    FL_JSON_EACH (check, fl_json_get(listing, "checks")) {
        const char *mark = fl_json_flag(check, "required") ? "missing" : "warning";
        g_autofree char *term = g_strdup_printf("%-8s %s", fl_json_flag(check, "ok") ? "ok" : mark,
                                                fl_json_string(check, "name"));
        fl_layout_definition(out, TERM_COLUMNS + 8, term, fl_json_string(check, "detail"));
    }
    g_string_append(out,
                    fl_json_flag(listing, "ready")
                        ? "\nThis host can run scenarios.\n"
                        : "\nScenarios are unsupported here until what is missing is cured.\n");
}

void fl_listing_cleanup(GString *out, const cJSON *listing)
{
    int cleaned = (int)fl_json_number(listing, "runs_cleaned", 0);
    int live = (int)fl_json_number(listing, "runs_live", 0);
    int images = (int)fl_json_number(listing, "images_removed", 0);

    if (cleaned)
        g_string_append_printf(out, "Cleaned up after %d run%s.\n", cleaned,
                               cleaned > 1 ? "s" : "");
    else if (!images && !fl_json_first(fl_json_get(listing, "leftovers")))
        g_string_append(out, "Nothing to clean up.\n");
    if (images)
        g_string_append_printf(out, "Removed %d image%s from the cache.\n", images,
                               images > 1 ? "s" : "");
    if (live)
        g_string_append_printf(out, "Left %d live run%s alone.\n", live, live > 1 ? "s" : "");
}

void fl_listing_stop(GString *out, const cJSON *listing)
{
    if (!fl_json_first(fl_json_get(listing, "leftovers")))
        g_string_append(out, fl_json_flag(listing, "was_running")
                                 ? "The run has ended, and its fault is lifted.\n"
                                 : "No run is left on this host.\n");
    g_string_append(out, "New runs are blocked until `faultlab resume`.\n");
}

void fl_listing_resume(GString *out, const cJSON *listing)
{
    g_string_append(out, fl_json_flag(listing, "was_stopped") ? "Runs can start again.\n"
                                                              : "Runs were not blocked.\n");
}

void fl_listing_attempt(GString *out, const cJSON *attempt)
{
    g_autoptr(GPtrArray) outcomes = g_ptr_array_new();
    const char *folder = fl_json_string(attempt, "result");
    int deleted = (int)fl_json_number(attempt, "results_deleted", 0);

    fl_listing_cleanup(out, attempt);
    if (deleted)
        g_string_append_printf(out, "Deleted %d old result%s.\n", deleted, deleted > 1 ? "s" : "");
    if (folder)
        fl_layout_paragraph(out, "Result: ", "%s", folder);
    if (fl_json_string(attempt, "reason"))
        fl_layout_paragraph(out, "Reason: ", "%s", fl_json_string(attempt, "reason"));
    if (fl_json_string(attempt, "textfile"))
        fl_layout_paragraph(out, "Metrics: ", "%s", fl_json_string(attempt, "textfile"));
    FL_JSON_EACH_KEY (outcome, fl_json_get(attempt, "outcome"))
        if (cJSON_IsTrue(outcome))
            g_ptr_array_add(outcomes, outcome->string);
    g_autofree char *list = fl_join_words(outcomes, "and");
    fl_layout_paragraph(out, "Outcome: ", "%s", list);
}
