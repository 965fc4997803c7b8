/* The kernel's counters for a cgroup, as metrics in seconds, bytes or counts. */
#pragma once

#include "containers/cgroup.h"

/* Adds a member for each counter that this kernel keeps. Fails if one that all keep is missing. */
bool fl_counters_read(const fl_cgroup *cgroup, cJSON *metrics, GError **error);

/* One of those metrics, right now. NaN if it cannot be read. */
double fl_counters_now(const fl_cgroup *cgroup, const char *metric);

/* Likewise, with what happened in the cgroups beneath it. "major_faults" is one more. */
double fl_counters_of_tree(const fl_cgroup *cgroup, const char *metric);

/* One of the three pressures, of the whole host. NaN if the kernel keeps none. */
double fl_counters_of_host(const char *metric);

/* The periods of its CPU limit in which it has run. NaN if that cannot be read. */
double fl_counters_cpu_periods(const fl_cgroup *cgroup);

/* Memory in use without page cache, right now. NaN if it cannot be read. */
double fl_counters_anon_bytes(const fl_cgroup *cgroup);

/* Whether it had an OOM kill without having reached a limit of its own. */
bool fl_counters_was_killed_from_above(const fl_cgroup *cgroup);
