/* Lowers the limits of a cgroup that is someone else's, and puts them back. */
#pragma once

#include "containers/limits.h"

/* Of the settings that a container of ours would get, only those that were asked for. */
GArray *fl_tighten_settings(const fl_cgroup *cgroup, const struct fl_limits *limits);

/* The same files, with the values that they have now. */
GArray *fl_tighten_present_settings(const fl_cgroup *cgroup, const struct fl_limits *limits);

/* Fails as unsupported, with the cure, unless the cgroup has these limits and we may write them. */
bool fl_tighten_check(const fl_cgroup *cgroup, const struct fl_limits *limits, GError **error);

/*
 * Journals each old value, writes the new one and reads it back. It changes nothing unless each is
 * tighter. Returns the settings, for fl_tighten_find_change(). Rewinding the journal undoes it.
 * A cgroup that goes with the run needs no journal.
 */
GArray *fl_tighten(const fl_cgroup *cgroup, const struct fl_limits *limits, fl_journal *journal,
                   cJSON *read_back, GError **error);

/* The file of a setting that someone else has changed since, or NULL. */
const char *fl_tighten_find_change(const fl_cgroup *cgroup, const GArray *settings);

/* Restores a journaled value, unless someone else has changed it or its cgroup has gone. */
bool fl_tighten_undo(const cJSON *entry, GError **error);
