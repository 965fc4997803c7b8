/* The host's own series, which guards watch: free memory, free disk and pressure. */
#pragma once

#include "lib/error.h"

struct fl_reading {
    double value;      /* NaN if it cannot be had, or not yet. */
    double total;      /* What is free is a part of this. */
    const char *place; /* For a disk, the folder that it was read at. */
};

/* A pressure is the share of the time since its last reading. */
struct fl_pressure_gauge {
    double taken; /* 0 before the first. */
    double stalled_seconds;
};

struct fl_reading fl_vitals_free_memory(void);
struct fl_reading fl_vitals_free_disk(const char *folder);

/* `series` is one of the host's three. */
struct fl_reading fl_vitals_pressure(const char *series, struct fl_pressure_gauge *gauge);
