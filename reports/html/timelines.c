/* One typical trial of each arm over time. All share their axes, so that they can be compared. */
#include "lib/result.h"
#include "lib/text.h"
#include "lib/units.h"
#include "reports/html/evidence.h"
#include "reports/html/lanes.h"
#include "reports/html/sections.h"

#include <math.h>

enum {
    LANES_MAX = 10,
    ARMS_MAX = 12,
};

/* In the order of the lanes: symptoms, and then causes. The first pattern that fits holds. */
static const struct kind {
    const char *pattern;
    const char *title; /* NULL for the series' own name. */
    const char *unit;
    bool is_dull_at_zero;
} kinds[] = {
    {"latency_p99", "Latency, p99", "seconds", false},
    {"error_rate", "Failed requests", "fraction", true},
    {"busy_threads", "Busy threads", "count", false},
    {"blocked_threads", "Blocked threads", "count", true},
    {"pause", "GC pauses", "seconds", false},
    {FL_SERIES_THROTTLING, "Periods throttled", "fraction", true},
    {FL_SERIES_TARGET_THROTTLING, "Target: periods throttled", "fraction", true},
    {"*." FL_SERIES_NEIGHBOR_IO, "Neighbor IOPS", NULL, false},
    {"*." FL_SERIES_NEIGHBOR_CPU, "Neighbor CPUs", NULL, false},
    {"threads", "Threads", "count", false},
    {FL_SERIES_CPU, "CPUs in use", NULL, false},
    {FL_SERIES_MEMORY, "Memory, no cache", "bytes", false},
    {FL_SERIES_TARGET_CPU, "Target: CPUs in use", NULL, false},
    {FL_SERIES_TARGET_MEMORY, "Target: memory, no cache", "bytes", false},
    {FL_SERIES_FREE_MEMORY, "Host: free memory", "bytes", false},
    {FL_SERIES_FREE_DISK, "Host: free disk", "bytes", false},
    {FL_SERIES_HOST "*_pressure", NULL, "fraction", false},
    {"*", NULL, NULL, false},
};

/* The load's other series add little to these. */
static const char *const UNDRAWN[] = {"latency_p50", "latency_max", "requests", "errors",
                                      "unfinished",  "overdue",     NULL};

struct lane {
    const char *name;
    const struct kind *kind;
    struct fl_scale scale;
    GArray *points[ARMS_MAX]; /* NULL where the arm has none. */
};

struct timelines {
    const cJSON *entry;
    const cJSON *arms[ARMS_MAX];
    const cJSON *trials[ARMS_MAX];
    int arm_count;
    struct lane lanes[LANES_MAX];
    int lane_count;
    struct fl_range seconds;
    struct fl_scale clock;
    int unread;
    int left_out;
};

static const struct kind *kind_of(const char *name)
{
    const struct kind *kind = kinds;

    while (!g_pattern_match_simple(kind->pattern, name))
        kind++;
    return kind;
}

static bool is_of_events(const char *series)
{
    return fl_streq(series, "pause");
}

static void clear_lane(struct lane *lane)
{
    for (int i = 0; i < ARMS_MAX; i++)
        g_clear_pointer(&lane->points[i], g_array_unref);
}

static void add_lane(struct timelines *all, const struct fl_report_source *source, const char *name)
{
    struct lane *lane = &all->lanes[all->lane_count];
    struct fl_range values = fl_range_empty();
    bool is_a_course = is_of_events(name);

    *lane = (struct lane){.name = name, .kind = kind_of(name)};
    for (int i = 0; i < all->arm_count; i++) {
        const char *path = fl_json_string(fl_json_get(all->trials[i], "series"), name);
        GArray *points = lane->points[i] = fl_evidence_series(source, path);
        all->unread += path && !points;
        is_a_course |= points && points->len > 2;
        for (guint j = 0; points && j < points->len; j++) {
            fl_range_include(&all->seconds, g_array_index(points, struct fl_point, j).time);
            fl_range_include(&values, g_array_index(points, struct fl_point, j).value);
        }
    }
    lane->scale = fl_scale_linear(values, lane->kind->title || lane->kind->unit
                                              ? lane->kind->unit
                                              : fl_result_metric_text(all->entry, name, "unit"));
    if (isnan(values.max) || !is_a_course || (lane->kind->is_dull_at_zero && values.max == 0))
        clear_lane(lane);
    else
        all->lane_count++;
}

static void add_lanes(struct timelines *all, const struct fl_report_source *source)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t rank = 0; rank < G_N_ELEMENTS(kinds); rank++)
        for (int i = 0; i < all->arm_count; i++)
            FL_JSON_EACH_KEY (series, fl_json_get(all->trials[i], "series")) {
                if (kind_of(series->string) != &kinds[rank] ||
                    g_strv_contains(UNDRAWN, series->string) ||
                    !g_hash_table_add(seen, series->string))
                    continue;
                if (all->lane_count < LANES_MAX)
                    add_lane(all, source, series->string);
                else
                    all->left_out++;
            }
}

/* An interval that never closed lasts to the end. */
static void shade(GString *out, const struct timelines *all, const char *style, const cJSON *times,
                  const char *start, const char *end)
{
    if (fl_json_get(times, start))
        fl_lanes_shade(out, style, fl_scale_percent(&all->clock, fl_json_number(times, start, 0)),
                       fl_scale_percent(&all->clock, fl_json_number(times, end, all->seconds.max)));
}

static void render_points(GString *out, const struct timelines *all, const struct lane *lane,
                          const GArray *points)
{
    const struct fl_point *each = (const void *)points->data;
    bool are_events = is_of_events(lane->name);
    /* A line across a silence would show values that nobody measured. */
    double silence = fmax(1, 5 * (each[points->len - 1].time - each[0].time) / points->len);

    fl_lanes_open_path(out, are_events ? "events" : "line");
    for (guint i = 0; i < points->len; i++) {
        double x = fl_scale_percent(&all->clock, each[i].time);
        if (are_events)
            fl_lanes_point(out, true, x, fl_scale_percent(&lane->scale, 0));
        fl_lanes_point(out, !are_events && (i == 0 || each[i].time - each[i - 1].time > silence), x,
                       fl_scale_percent(&lane->scale, each[i].value));
    }
    fl_lanes_close_path(out);
}

static void render_lane(GString *out, const struct timelines *all, const struct lane *lane, int arm)
{
    const GArray *points = lane->points[arm];
    struct fl_range values = fl_range_empty();

    for (guint i = 0; points && i < points->len; i++)
        fl_range_include(&values, g_array_index(points, struct fl_point, i).value);
    g_autofree char *peak = fl_format_value(values.max, lane->scale.unit);
    g_autofree char *remark = points ? g_strconcat("peak ", peak, NULL) : g_strdup("no data");
    g_autofree char *title = lane->kind->title && lane->kind->pattern[0] == '*'
                                 ? g_strdup_printf("%s (%.*s)", lane->kind->title,
                                                   (int)strcspn(lane->name, "."), lane->name)
                                 : g_strdup(lane->kind->title ? lane->kind->title : lane->name);

    fl_lanes_open(out, title, remark, &lane->scale);
    shade(out, all, "window", fl_json_get(all->trials[arm], "window"), "opened", "closed");
    FL_JSON_EACH (times, fl_json_get(all->trials[arm], "neighbors"))
        shade(out, all, "hatched", times, "working", "stopped");
    FL_JSON_EACH (times, fl_json_get(all->trials[arm], "dependency_faults"))
        shade(out, all, "hatched", times, "started", "ended");
    fl_page_grid(out, &all->clock);
    if (points)
        render_points(out, all, lane, points);
    fl_lanes_close(out);
}

static void render_legend(GString *out, const struct timelines *all)
{
    bool has_window = false;
    bool has_neighbors = false;
    bool has_faults = false;

    for (int i = 0; i < all->arm_count; i++) {
        has_window |= fl_json_get(all->trials[i], "window") != NULL;
        has_neighbors |= fl_json_first(fl_json_get(all->trials[i], "neighbors")) != NULL;
        has_faults |= fl_json_get(all->trials[i], "dependency_faults") != NULL;
    }
    fl_markup(
        out,
        "<p class=\"aside\">Each arm's middle trial by %s, in time since it began. The arms share "
        "every axis. A limit or a setting holds throughout%s.",
        fl_evidence_ranking_metric(all->entry),
        fl_json_follow(all->entry, "simulations.target") ? ", and a target's only in the window"
                                                         : "");
    if (fl_result_guard_tripped(all->entry))
        fl_markup(out, " Where the guard tripped, that trial is shown.");
    if (has_window)
        fl_markup(out, " The measured window is shaded.");
    if (has_neighbors)
        fl_markup(out, " The fault window, in which a neighbor is at work, is hatched.");
    if (has_faults)
        fl_markup(out, " The time in which a dependency has its fault is hatched.");
    for (int i = 0; i < all->lane_count; i++)
        if (is_of_events(all->lanes[i].name))
            fl_markup(out, " A pause stands where it was noticed, so close ones can coincide.");
    fl_markup(out, "</p>\n");
}

static void render_arms(GString *out, const struct timelines *all)
{
    render_legend(out, all);
    fl_markup(out, "<div class=\"panels\" data-count=\"%d\">\n", all->arm_count);
    for (int i = 0; i < all->arm_count; i++) {
        const char *status = fl_json_string(all->trials[i], "status");
        fl_markup(out,
                  "<figure class=\"card %s\"><figcaption><b>%s</b> <span>trial "
                  "%.0f%s%s</span></figcaption>\n",
                  fl_page_role(all->entry, all->arms[i]->string), all->arms[i]->string,
                  fl_json_number(all->trials[i], "round", 0),
                  fl_result_is_sound(all->trials[i]) ? "" : ": ",
                  fl_result_is_sound(all->trials[i]) ? "" : status);
        for (int j = 0; j < all->lane_count; j++)
            render_lane(out, all, &all->lanes[j], i);
        fl_page_axis(g_string_append(out, "<div class=\"lane\">"), &all->clock);
        fl_markup(out, "</div></figure>\n");
    }
    fl_markup(out, "</div>\n");
}

void fl_section_timelines(const struct fl_page *page, const cJSON *entry)
{
    struct timelines all = {.entry = entry, .seconds = fl_range_empty()};
    int arms_left_out = 0;

    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        const cJSON *trial = fl_evidence_typical_trial(entry, arm);
        arms_left_out += trial && all.arm_count == ARMS_MAX;
        if (!trial || all.arm_count == ARMS_MAX)
            continue;
        fl_range_include(&all.seconds,
                         cJSON_GetNumberValue(fl_json_follow(trial, "window.closed")));
        all.arms[all.arm_count] = arm;
        all.trials[all.arm_count++] = trial;
    }
    add_lanes(&all, page->source);
    if (!all.lane_count && !all.unread)
        return;
    all.clock = fl_scale_linear(all.seconds, "seconds");
    fl_page_heading(page, "Timelines");
    if (all.lane_count)
        render_arms(page->out, &all);
    if (all.unread)
        fl_markup(page->out,
                  "<p class=\"aside\">Series that are not drawn, as their files are not in this "
                  "folder: %d.</p>\n",
                  all.unread);
    fl_page_left_out(page->out, all.left_out, "Series");
    fl_page_left_out(page->out, all.lane_count ? arms_left_out : 0, "Arms");
    for (int i = 0; i < all.lane_count; i++)
        clear_lane(&all.lanes[i]);
}
