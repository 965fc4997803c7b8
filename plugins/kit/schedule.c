#include "plugins/kit/schedule.h"

#include "lib/units.h"

#include <math.h>

#define LOST "the load generator could not keep its schedule of %.7g requests a second: "
#define CURE "; lower rate, free a CPU for faultlab, or raise max_lag"

static const double LATE_SHARE_OF_MAX_LAG = 0.1;
static const double LATE_SHARE_OF_REQUESTS_MAX = 0.05;

struct fl_schedule fl_schedule_plan(double rate, double duration_seconds, double max_lag_seconds)
{
    return (struct fl_schedule){
        .rate = rate,
        .duration_seconds = duration_seconds,
        .max_lag_seconds = max_lag_seconds,
        /* In floating point, 100 * 1.1 is a little over 110. */
        .total = (int64_t)ceil(rate * duration_seconds * (1 - 1e-14)),
    };
}

double fl_schedule_next_due(const struct fl_schedule *schedule)
{
    return schedule->sent < schedule->total ? (double)schedule->sent / schedule->rate : INFINITY;
}

bool fl_schedule_note_lag(struct fl_schedule *schedule, double lag_seconds, GError **error)
{
    schedule->worst_lag_seconds = fmax(schedule->worst_lag_seconds, lag_seconds);
    if (lag_seconds <= schedule->max_lag_seconds)
        return true;
    g_autofree char *lag = fl_format_value(lag_seconds, "seconds");
    g_autofree char *max_lag = fl_format_value(schedule->max_lag_seconds, "seconds");
    return fl_fail(
        error, LOST "it was paused or short of CPU, and fell %s behind where max_lag is %s" CURE,
        schedule->rate, lag, max_lag);
}

/* Never fewer than one pause within max_lag can delay, however short the load is. */
static double late_requests_allowed(const struct fl_schedule *schedule)
{
    return fmax(LATE_SHARE_OF_REQUESTS_MAX * (double)schedule->total,
                ceil(schedule->max_lag_seconds * schedule->rate));
}

static double late_seconds(const struct fl_schedule *schedule)
{
    return LATE_SHARE_OF_MAX_LAG * schedule->max_lag_seconds;
}

static bool check_late_requests(const struct fl_schedule *schedule, GError **error)
{
    if ((double)schedule->sent_late <= late_requests_allowed(schedule))
        return true;
    g_autofree char *late = fl_format_value(late_seconds(schedule), "seconds");
    return fl_fail(error,
                   LOST "it was short of CPU, and sent %" G_GINT64_FORMAT
                        " of its first %" G_GINT64_FORMAT " requests over %s late" CURE,
                   schedule->rate, schedule->sent_late, schedule->sent, late);
}

bool fl_schedule_take(struct fl_schedule *schedule, double now, GError **error)
{
    double lag_seconds = now - fl_schedule_next_due(schedule);

    schedule->sent++;
    schedule->sent_late += lag_seconds > late_seconds(schedule);
    return fl_schedule_note_lag(schedule, lag_seconds, error) &&
           check_late_requests(schedule, error);
}

bool fl_schedule_cut(struct fl_schedule *schedule, double now, GError **error)
{
    schedule->total = schedule->sent;
    schedule->duration_seconds = fmin(schedule->duration_seconds, now);
    return check_late_requests(schedule, error);
}
