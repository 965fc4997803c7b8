#include "reports/html/evidence.h"

#include "lib/io.h"
#include "lib/jvm/pools.h"
#include "lib/result.h"
#include "lib/text.h"

#include <math.h>

enum {
    SLICES = 250
};

/* Over what a trial may store. */
static const size_t FILE_BYTES_MAX = 65 * FL_MIB;

struct ranked {
    double value;
    const cJSON *trial;
};

static int by_first_number(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;

    return (a > b) - (a < b);
}

const char *fl_evidence_ranking_metric(const cJSON *entry)
{
    const char *metric =
        fl_json_string(fl_json_first(fl_json_get(entry, "expectations")), "metric");

    return metric ? metric : "wall_time";
}

const cJSON *fl_evidence_typical_trial(const cJSON *entry, const cJSON *arm)
{
    g_autoptr(GArray) sound = g_array_new(false, false, sizeof(struct ranked));
    const char *metric = fl_evidence_ranking_metric(entry);
    const cJSON *last = NULL;

    FL_JSON_EACH (trial, fl_json_get(arm, "trials")) {
        struct ranked ranked = {fl_json_number(fl_json_get(trial, "metrics"), metric, 0), trial};
        if (fl_result_is_sound(trial))
            g_array_append_val(sound, ranked);
        last = trial;
    }
    if (fl_result_guard_tripped(entry) && !fl_result_is_sound(last))
        return last;
    g_array_sort(sound, by_first_number);
    return sound->len ? g_array_index(sound, struct ranked, (sound->len - 1) / 2).trial : last;
}

static GString *read_file(const struct fl_report_source *source, const char *path)
{
    fl_auto_close int fd = path ? source->open_file(source->folder, path) : -1;

    return fd < 0 ? NULL : fl_read_all(fd, path, FILE_BYTES_MAX, NULL);
}

static GArray *parse_points(char *text)
{
    GArray *points = g_array_new(false, false, sizeof(struct fl_point));
    char *rest = NULL;

    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        char *comma;
        char *end = NULL;
        struct fl_point point = {.time = g_ascii_strtod(line, &comma)};
        if (comma == line || *comma != ',')
            continue;
        point.value = g_ascii_strtod(comma + 1, &end);
        if (end > comma + 1 && isfinite(point.time) && isfinite(point.value))
            g_array_append_val(points, point);
    }
    g_array_sort(points, by_first_number);
    return points;
}

/* An average would hide the very spikes that a reader looks for. */
static GArray *keep_extremes(const GArray *points)
{
    const struct fl_point *all = (const void *)points->data;
    GArray *kept = g_array_new(false, false, sizeof(struct fl_point));
    double slice = (all[points->len - 1].time - all[0].time) / SLICES;

    for (guint first = 0, end; first < points->len; first = end) {
        guint lowest = first;
        guint highest = first;
        for (end = first + 1; end < points->len && all[end].time <= all[first].time + slice;
             end++) {
            lowest = all[end].value < all[lowest].value ? end : lowest;
            highest = all[end].value > all[highest].value ? end : highest;
        }
        g_array_append_vals(kept, &all[MIN(lowest, highest)], 1);
        if (lowest != highest)
            g_array_append_vals(kept, &all[MAX(lowest, highest)], 1);
    }
    return kept;
}

GArray *fl_evidence_series(const struct fl_report_source *source, const char *path)
{
    g_autoptr(GString) text = read_file(source, path);
    g_autoptr(GArray) points = text ? parse_points(text->str) : NULL;

    if (!points || points->len == 0)
        return NULL;
    return points->len > 2 * SLICES ? keep_extremes(points) : g_steal_pointer(&points);
}

cJSON *fl_evidence_pools(const struct fl_report_source *source, const cJSON *trial)
{
    g_autoptr(GPtrArray) dumps = fl_dumps_new();
    const char *path = NULL;

    FL_JSON_EACH (file, fl_json_get(trial, "files"))
        if (g_pattern_match_simple("*-threads.txt", file->valuestring) ||
            (!path && g_pattern_match_simple("*-dump-1.txt", file->valuestring)))
            path = file->valuestring;
    g_autoptr(GString) text = read_file(source, path);
    if (text)
        fl_dumps_parse(dumps, path, text->str, text->len);
    if (!dumps->len)
        return NULL;

    const struct fl_dump *dump = dumps->pdata[0];
    g_autoptr(cJSON) labelled = fl_pools_count_by_label(dump);
    cJSON *pools = cJSON_CreateObject();
    double unpooled = dump->threads->len;
    FL_JSON_EACH_KEY (pool, labelled) {
        /* C1 and C2 are one pool in some dumps and two in others. */
        const char *name = g_pattern_match_simple("C*-CompilerThread", pool->string)
                               ? "CompilerThread"
                               : pool->string;
        fl_json_increase(pools, name, pool->valuedouble);
        unpooled -= pool->valuedouble;
    }
    fl_json_put_number(pools, FL_EVIDENCE_UNPOOLED, unpooled);
    return pools;
}
