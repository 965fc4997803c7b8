/* The files in and below one folder, as a server and the page cache hold them. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

/* How many of them the process has open, or NaN. */
double fl_files_count_open(const struct fl_process *process, const char *folder);

/* Drops them from the page cache. What a process has mapped stays. */
bool fl_files_evict(const char *folder, GError **error);

/* The share of their pages that is in the page cache, or NaN. Asking reads none. */
double fl_files_cached_share(const char *folder);
