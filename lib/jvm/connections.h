/* Threads that wait for a database connection. No thread holds a pool, so no lock shows this. */
#pragma once

#include "lib/json.h"
#include "lib/jvm/dump.h"

/*
 * The "connection_wait" finding, on the dump of one JVM in which the most threads wait, or NULL if
 * none does. docs/shell/thread-dumps.md lists its keys.
 */
cJSON *fl_connections_finding(const GPtrArray *dumps);
