#include "core/runner/activity.h"

#include "lib/io.h"

#include <math.h>

/* The figures on the first line of /proc/stat. Guests' time follows, but is part of USER. */
enum column {
    USER,
    NICE,
    SYSTEM,
    IDLE,
    IOWAIT,
    IRQ,
    SOFTIRQ,
    STEAL,
    COLUMNS
};

struct fl_activity fl_activity_now(void)
{
    g_autofree char *text = NULL;
    struct fl_activity activity = {.taken = fl_now()};
    char *at = g_file_get_contents("/proc/stat", &text, NULL, NULL) ? strchr(text, ' ') : NULL;

    for (enum column column = USER; at && column < COLUMNS; column++) {
        double ticks = g_ascii_strtod(at, &at);
        activity.all_ticks += ticks;
        if (column == STEAL)
            activity.stolen_ticks = ticks;
        else if (column != IDLE && column != IOWAIT)
            activity.busy_ticks += ticks;
    }
    return activity;
}

void fl_activity_record(cJSON *result, struct fl_activity start)
{
    struct fl_activity now = fl_activity_now();
    double ticks = now.all_ticks - start.all_ticks;

    fl_json_put_number(result, "duration", now.taken - start.taken);
    if (ticks <= 0)
        return;
    cJSON *activity = fl_json_ensure_object(result, "host_activity");
    fl_json_put_number(activity, "cpu_busy", (now.busy_ticks - start.busy_ticks) / ticks);
    fl_json_put_number(activity, "cpu_stolen", (now.stolen_ticks - start.stolen_ticks) / ticks);
}
