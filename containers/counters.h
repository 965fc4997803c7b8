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

/* Whether that metric of a tree is a sum over its cgroups, and so loses one that is removed. */
bool fl_counters_is_local(const fl_cgroup *cgroup, const char *metric);

/*
 * The I/O after `key` in a file with lines for each device, or NaN. A volume or an array is listed
 * beside the disks beneath it, and its I/O counts once.
 */
double fl_counters_sum_devices(const char *text, const char *key, const char *devices_folder);

/* The CPU periods so far of each cgroup in the tree. */
GHashTable *fl_counters_take_periods(const fl_cgroup *cgroup);

/* Of the cgroup that was throttled most in between, or NaN. `before` is NULL for a new tree. */
double fl_counters_throttled_share(GHashTable *before, GHashTable *after);

/* Memory in use that is not a file's cache, right now; shared memory counts. NaN if unreadable. */
double fl_counters_anon_bytes(const fl_cgroup *cgroup);

/* Whether it had an OOM kill without having reached a limit of its own. */
bool fl_counters_was_killed_from_above(const fl_cgroup *cgroup);
