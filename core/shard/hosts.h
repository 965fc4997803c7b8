/* How the hosts of a merged run are alike, and how they are not. */
#pragma once

#include "lib/json.h"

/* The facts that all these records have in their `host`. */
cJSON *fl_hosts_shared(const cJSON *records);

/* A warning if the sweep's entries ran on unlike hosts, or NULL. */
char *fl_hosts_warning(const cJSON *result, const cJSON *sweep);
