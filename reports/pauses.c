#include "reports/pauses.h"

#include "lib/units.h"
#include "reports/layout.h"

#include <math.h>

static void add_seconds(GPtrArray *row, const cJSON *object, const char *const *keys)
{
    for (; *keys; keys++) {
        double seconds = fl_json_number(object, *keys, NAN);
        g_ptr_array_add(row, isnan(seconds) ? g_strdup("-") : fl_format_value(seconds, "seconds"));
    }
}

static GPtrArray *new_table(const char *const *titles)
{
    GPtrArray *table = fl_table_new();
    GPtrArray *head = fl_table_add_row(table, *titles);

    while (*++titles)
        g_ptr_array_add(head, g_strdup(*titles));
    return table;
}

static void add_kind(GPtrArray *table, const char *name, const cJSON *figures)
{
    GPtrArray *row = fl_table_add_row(table, name);

    g_ptr_array_add(row, g_strdup_printf("%.0f", fl_json_number(figures, "pauses", 0)));
    add_seconds(row, figures,
                (const char *[]){"pause_total", "pause_p50", "pause_p99", "pause_max", NULL});
}

static void render_kinds(GString *out, const cJSON *log)
{
    g_autoptr(GPtrArray) table =
        new_table((const char *[]){"kind", "pauses", "total", "p50", "p99", "max", NULL});

    FL_JSON_EACH (kind, fl_json_get(log, "kinds"))
        add_kind(table, fl_json_string(kind, "kind"), kind);
    if (cJSON_GetArraySize(fl_json_get(log, "kinds")) > 1)
        add_kind(table, "all", log);
    fl_table_render(out, table, true);
}

static void render_worst(GString *out, const cJSON *worst)
{
    g_autoptr(GPtrArray) table =
        new_table((const char *[]){"worst", "pause", "user", "system", "real", NULL});

    FL_JSON_EACH (pause, worst) {
        g_autofree char *label = g_strdup_printf("line %.0f", fl_json_number(pause, "line", 0));
        add_seconds(fl_table_add_row(table, label), pause,
                    (const char *[]){"pause", "user", "system", "real", NULL});
    }
    fl_table_render(out, table, true);
}

static void render_occasion(GString *out, const cJSON *pause)
{
    g_autofree char *lead = g_strdup_printf("  line %.0f: ", fl_json_number(pause, "line", 0));
    g_autoptr(GString) text = g_string_new(fl_json_string(pause, "name"));

    if (fl_json_get(pause, "time"))
        g_string_append_printf(text, ", at %s", fl_json_string(pause, "time"));
    else if (fl_json_get(pause, "uptime"))
        g_string_append_printf(text, ", %.3f s after start", fl_json_number(pause, "uptime", 0));
    if (fl_json_flag(pause, "starved"))
        g_string_append(text, ". For half of it or more the JVM used no CPU: look for throttling, "
                              "a busy neighbor, swapping or a slow disk under the log.");
    fl_layout_paragraph(out, lead, "%s", text->str);
}

static void render_stalls(GString *out, const cJSON *log)
{
    if (!fl_json_get(log, "allocation_stalls"))
        return;
    g_autofree char *longest =
        fl_format_value(fl_json_number(log, "allocation_stall_max", 0), "seconds");
    fl_layout_paragraph(out, "Allocation stalls: ",
                        "%.0f, the longest of %s. Each held up one thread until memory was free, "
                        "and none counts as a pause.",
                        fl_json_number(log, "allocation_stalls", 0), longest);
}

void fl_pauses_render(GString *out, const cJSON *log)
{
    const char *collector = fl_json_string(log, "collector");
    const cJSON *worst = fl_json_get(log, "worst");

    fl_layout_paragraph(out, "GC log: ", "%s", fl_json_string(log, "source"));
    fl_layout_paragraph(out, "Collector: ", "%s", collector ? collector : "not named");
    render_stalls(out, log);
    g_string_append_c(out, '\n');
    if (!fl_json_first(worst)) {
        g_string_append(
            out, worst ? "It records no pause.\n"
                       : "It has collections, but not their pauses; log with `-Xlog:gc*`.\n");
        return;
    }
    render_kinds(out, log);
    g_string_append_c(out, '\n');
    render_worst(out, worst);
    g_string_append_c(out, '\n');
    FL_JSON_EACH (pause, worst)
        render_occasion(out, pause);
    if (!fl_json_get(fl_json_first(worst), "real"))
        fl_layout_paragraph(out, "",
                            "For CPU times, log with `-Xlog:gc*`, or on JDK 8 with "
                            "`-XX:+PrintGCDetails`. ZGC and Shenandoah give none.");
}
