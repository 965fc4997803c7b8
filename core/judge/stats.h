/* Medians, the ratio between two arms with its Mann-Whitney interval, and Fisher's test. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fl_sample {
    double *values; /* Sorted in place by the functions below. */
    size_t count;
};

/* With too few values for the level, `low` and `high` are NaN. */
struct fl_ratio {
    double estimate;
    double low;
    double high;
};

struct fl_share {
    int hits;
    int trials;
};

double fl_stats_median(struct fl_sample sample);

/* The largest u with P(U <= u) <= level, or -1. Exact up to 50 a side, then approximate. */
int64_t fl_stats_critical_u(size_t m, size_t n, double level);

/* The fewest values a side with which an interval at this level exists. */
int fl_stats_fewest_for(double level);

/* Fisher's one-sided tail: the chance of so many hits in `after`, if the sides do not differ. */
double fl_stats_chance_of_rise(struct fl_share before, struct fl_share after);

/* Hodges-Lehmann, of values that are not negative. Each bound is one-sided, at `level`. */
struct fl_ratio fl_stats_ratio(struct fl_sample top, struct fl_sample bottom, double level);

/* The one-sided level for the look after `rounds`, when the first was after `first_look`. */
double fl_stats_level(int rounds, int first_look);
