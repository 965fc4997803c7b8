#include "reports/dry_run.h"

#include "lib/units.h"
#include "reports/layout.h"
#include "reports/sentences.h"
#include "reports/terminal.h"

static void append_limits_of(GString *text, const char *role, const char *name, const cJSON *limits)
{
    g_string_append_printf(text, "; for %s %s", role, name);
    FL_JSON_EACH_KEY (limit, limits)
        g_string_append_printf(text, ", %s=%s", limit->string, limit->valuestring);
    if (!fl_json_first(limits))
        g_string_append(text, ", no change");
}

static void render_planned_limits(GString *out, const cJSON *entry)
{
    g_string_append(out, "Each trial would get a fresh cgroup with:\n");
    FL_JSON_EACH_KEY (arm, fl_json_get(entry, "arms")) {
        g_autoptr(GString) text = g_string_new(NULL);
        const cJSON *target = fl_json_get(arm, "target");
        g_autofree char *timeout = fl_format_value(fl_json_number(arm, "timeout", 0), "seconds");
        FL_JSON_EACH_KEY (limit, fl_json_get(arm, "limits"))
            g_string_append_printf(text, "%s=%s, ", limit->string, limit->valuestring);
        g_string_append_printf(text, "%sfor at most %s", text->len ? "" : "no limits, ", timeout);
        FL_JSON_EACH_KEY (neighbor, fl_json_get(arm, "neighbor_limits"))
            append_limits_of(text, "the neighbor", neighbor->string, neighbor);
        FL_JSON_EACH_KEY (dependency, fl_json_get(arm, "dependencies"))
            append_limits_of(text, "the dependency", dependency->string,
                             fl_json_get(dependency, "limits"));
        if (target)
            append_limits_of(text, "the target", fl_json_string(target, "found"),
                             fl_json_get(target, "limits"));
        fl_layout_definition(out, fl_terminal_arm_columns(entry), arm->string, text->str);
    }
    g_string_append_c(out, '\n');
}

/* Only a ratio can earn more rounds. */
static char *count_planned_trials(const cJSON *entry)
{
    double fewest = fl_json_number(fl_json_get(entry, "scenario"), "trials", 0);
    double most = fl_json_number(fl_json_get(entry, "scenario"), "max_trials", 0);

    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations"))
        if (fl_json_get(expectation, "versus") && most > fewest)
            return g_strdup_printf("%.0f to %.0f trials", fewest, most);
    return g_strdup_printf("%.0f trial%s", fewest, fewest == 1 ? "" : "s");
}

void fl_dry_run_render(GString *out, const cJSON *entry, const cJSON *result)
{
    const cJSON *scenario = fl_json_get(entry, "scenario");
    g_autofree char *trials = count_planned_trials(entry);

    fl_terminal_heading(out, entry, result);
    fl_terminal_arms(out, entry);
    render_planned_limits(out, entry);
    fl_layout_paragraph(out, "", "The plugin %s would run %s of each arm. %s",
                        fl_json_string(scenario, "plugin"), trials,
                        fl_json_first(fl_json_get(entry, "expectations"))
                            ? "They would be judged on:"
                            : "Nothing would be checked.");
    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        g_autofree char *sentence = fl_sentence_expectation(entry, expectation);
        fl_layout_paragraph(out, "  - ", "%s", sentence);
    }
    g_string_append_c(out, '\n');
    fl_terminal_caveats(out, entry);
    if (fl_json_string(entry, "reason"))
        fl_layout_paragraph(out, "Dry run: ", "the verdict would be %s: %s",
                            fl_json_string(entry, "verdict"), fl_json_string(entry, "reason"));
    else
        fl_layout_paragraph(out, "Dry run: ", "this host can run it. Nothing was started.");
}
