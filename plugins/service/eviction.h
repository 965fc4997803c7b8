/* Drops the service's files from the page cache, and counts what it then reads. */
#pragma once

#include "plugins/service/config.h"

struct eviction {
    const struct fl_server *server;
    double earlier_read_bytes;
};

/* Evicts them for the first time. */
bool eviction_begin(struct eviction *eviction, GError **error);

/* For a poller. */
bool eviction_repeat(void *eviction, GError **error);

/* Records files_reread. */
void eviction_report(const struct eviction *eviction);
