/* When each request is due, and whether the generator keeps up. Time 0 is the load's start. */
#pragma once

#include "lib/error.h"

#include <stdint.h>

struct fl_schedule {
    double rate;
    double duration_seconds;
    double max_lag_seconds;
    int64_t total;
    int64_t sent;
    int64_t sent_late;
    double worst_lag_seconds;
};

struct fl_schedule fl_schedule_plan(double rate, double duration_seconds, double max_lag_seconds);

/* Infinity once every request is sent. */
double fl_schedule_next_due(const struct fl_schedule *schedule);

/* Records that the next request leaves now. False if the schedule is lost. */
bool fl_schedule_take(struct fl_schedule *schedule, double now, GError **error);

/* Records how late the generator came to any of its work. False if the schedule is lost. */
bool fl_schedule_note_lag(struct fl_schedule *schedule, double lag_seconds, GError **error);

/* Drops the requests that are not yet sent. False if too many of the others were late. */
bool fl_schedule_cut(struct fl_schedule *schedule, double now, GError **error);
