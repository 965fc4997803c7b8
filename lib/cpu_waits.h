/* How long threads have waited for a CPU, as the kernel counts it for each. */
#pragma once

#include <glib.h>

/* A snapshot of these processes, whose PIDs are ints. */
GHashTable *fl_cpu_waits_take(const GArray *pids);

/* The seconds gained, summed; NaN if nothing was seen. A thread that ended takes its count along.
 */
double fl_cpu_waits_between(GHashTable *before, GHashTable *after);
