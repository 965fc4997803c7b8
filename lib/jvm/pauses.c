#include "lib/jvm/pauses.h"

#include <math.h>

/* The JVM rounds each CPU time to 10 ms, so shorter pauses prove nothing. */
static const double STARVED_SECONDS_MIN = 0.05;

enum {
    WORST_COUNT = 5,
    KINDS_MAX = 32, /* No collector has as many. A garbled log's further ones count in all only. */
};

struct kind {
    char *name;
    GArray *seconds;
};

struct fl_pauses {
    GArray *seconds;
    struct kind kinds[KINDS_MAX];
    size_t kind_count;
    struct fl_gc_pause worst[WORST_COUNT]; /* Longest first. */
    double user_seconds;                   /* NaN once a pause lacks them. */
    double system_seconds;
};

fl_pauses *fl_pauses_new(void)
{
    fl_pauses *pauses = g_new0(fl_pauses, 1);

    pauses->seconds = g_array_new(false, false, sizeof(double));
    return pauses;
}

void fl_pauses_free(fl_pauses *pauses)
{
    if (!pauses)
        return;
    for (size_t i = 0; i < pauses->kind_count; i++) {
        g_free(pauses->kinds[i].name);
        g_array_unref(pauses->kinds[i].seconds);
    }
    g_array_unref(pauses->seconds);
    g_free(pauses);
}

static void add_to_kind(fl_pauses *pauses, const struct fl_gc_pause *pause)
{
    size_t i = 0;

    while (i < pauses->kind_count && !g_str_equal(pauses->kinds[i].name, pause->kind))
        i++;
    if (i == KINDS_MAX)
        return;
    if (i == pauses->kind_count)
        pauses->kinds[pauses->kind_count++] =
            (struct kind){g_strdup(pause->kind), g_array_new(false, false, sizeof(double))};
    g_array_append_vals(pauses->kinds[i].seconds, &pause->seconds, 1);
}

static void rank(fl_pauses *pauses, const struct fl_gc_pause *pause)
{
    size_t place = MIN(pauses->seconds->len, WORST_COUNT);

    for (; place > 0 && pauses->worst[place - 1].seconds < pause->seconds; place--)
        if (place < WORST_COUNT)
            pauses->worst[place] = pauses->worst[place - 1];
    if (place < WORST_COUNT)
        pauses->worst[place] = *pause;
}

void fl_pauses_add(const struct fl_gc_pause *pause, void *data)
{
    fl_pauses *pauses = data;

    rank(pauses, pause);
    add_to_kind(pauses, pause);
    g_array_append_vals(pauses->seconds, &pause->seconds, 1);
    pauses->user_seconds += pause->user_seconds;
    pauses->system_seconds += pause->system_seconds;
}

size_t fl_pauses_count(const fl_pauses *pauses)
{
    return pauses->seconds->len;
}

static int compare_doubles(const void *left, const void *right)
{
    double gap = *(const double *)left - *(const double *)right;

    return (gap > 0) - (gap < 0);
}

static double nearest_rank(const GArray *sorted, size_t percent)
{
    return g_array_index(sorted, double, (sorted->len * percent + 99) / 100 - 1);
}

static void put_figures(cJSON *object, GArray *seconds)
{
    double total = 0;

    g_array_sort(seconds, compare_doubles);
    for (guint i = 0; i < seconds->len; i++)
        total += g_array_index(seconds, double, i);
    fl_json_put_number(object, "pauses", seconds->len);
    fl_json_put_number(object, "pause_total", total);
    if (seconds->len == 0)
        return;
    fl_json_put_number(object, "pause_p50", nearest_rank(seconds, 50));
    fl_json_put_number(object, "pause_p99", nearest_rank(seconds, 99));
    fl_json_put_number(object, "pause_max", nearest_rank(seconds, 100));
}

static void put_if_known(cJSON *object, const char *key, double number)
{
    if (!isnan(number))
        fl_json_put_number(object, key, number);
}

static void judge_starvation(cJSON *object, const struct fl_gc_pause *pause)
{
    double cpu = pause->user_seconds + pause->system_seconds;
    double real = pause->real_seconds;

    if (!isnan(cpu + real))
        fl_json_put_flag(object, "starved", real >= STARVED_SECONDS_MIN && real >= 2 * cpu);
}

static void describe_pause(cJSON *object, const struct fl_gc_pause *pause)
{
    fl_json_put_number(object, "line", (double)pause->line);
    fl_json_put_text(object, "kind", pause->kind);
    fl_json_put_text(object, "name", pause->name);
    if (pause->time[0])
        fl_json_put_text(object, "time", pause->time);
    put_if_known(object, "uptime", pause->uptime_seconds);
    fl_json_put_number(object, "pause", pause->seconds);
    put_if_known(object, "user", pause->user_seconds);
    put_if_known(object, "system", pause->system_seconds);
    put_if_known(object, "real", pause->real_seconds);
    judge_starvation(object, pause);
}

void fl_pauses_describe(fl_pauses *pauses, cJSON *object)
{
    put_figures(object, pauses->seconds);
    if (pauses->seconds->len > 0) {
        put_if_known(object, "pause_user_time", pauses->user_seconds);
        put_if_known(object, "pause_system_time", pauses->system_seconds);
    }
    cJSON *kinds = cJSON_AddArrayToObject(object, "kinds");
    for (size_t i = 0; i < pauses->kind_count; i++) {
        cJSON *kind = fl_json_append_object(kinds);
        fl_json_put_text(kind, "kind", pauses->kinds[i].name);
        put_figures(kind, pauses->kinds[i].seconds);
    }
    cJSON *worst = cJSON_AddArrayToObject(object, "worst");
    for (size_t i = 0; i < MIN(pauses->seconds->len, WORST_COUNT); i++)
        describe_pause(fl_json_append_object(worst), &pauses->worst[i]);
}
