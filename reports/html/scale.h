/* An axis: its round ends, its few ticks and their labels. */
#pragma once

#include <stdbool.h>

enum {
    FL_SCALE_STEPS_MAX = 4 /* So that the labels fit a phone. */
};

struct fl_range {
    double min;
    double max;
};

struct fl_scale {
    double first; /* The first tick, in steps. */
    int steps;
    double step; /* A factor, if `is_log`. */
    bool is_log;
    const char *unit;
};

/* The unit of an axis of ratios. */
#define FL_SCALE_RATIO "ratio"

struct fl_range fl_range_empty(void);

/* It ignores what is not finite. */
void fl_range_include(struct fl_range *range, double value);
void fl_range_include_range(struct fl_range *range, struct fl_range other);

/* It always includes zero. */
struct fl_scale fl_scale_linear(struct fl_range range, const char *unit);

/* Of a range above zero. */
struct fl_scale fl_scale_log(struct fl_range range, const char *unit);

/* From 0 to 100. What lies beyond an end is at that end. */
double fl_scale_percent(const struct fl_scale *scale, double value);

double fl_scale_tick(const struct fl_scale *scale, int index);
char *fl_scale_label(const struct fl_scale *scale, int index);
