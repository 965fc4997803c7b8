/* How latency went over the course of a load: its phases, its trend, and its return to normal. */
#pragma once

#include "plugins/kit/tally.h"

#include <glib.h>
#include <stdbool.h>

typedef struct fl_timeline fl_timeline;

/* Of a load with over a million requests, it keeps an even sample. */
fl_timeline *fl_timeline_new(double expected_requests);
void fl_timeline_free(fl_timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_timeline, fl_timeline_free)

/* In any order. All times here are on one clock, and a range holds the requests due in it. */
void fl_timeline_add(fl_timeline *timeline, double due, enum fl_fate fate, double seconds);

/* As fl_tally_latency() gives it. */
double fl_timeline_latency(const fl_timeline *timeline, double from, double until, double fraction);

/* NaN without a request. */
double fl_timeline_error_rate(const fl_timeline *timeline, double from);

/* Whether the first third of the range's answers were clearly slower than the last. */
bool fl_timeline_is_falling(fl_timeline *timeline, double from, double until);

/*
 * How long after `since` requests were served within `normal_seconds` again: nine in ten of those
 * in the next second, and of all the rest. NaN if that never came about.
 */
double fl_timeline_recovery(fl_timeline *timeline, double since, double normal_seconds);
