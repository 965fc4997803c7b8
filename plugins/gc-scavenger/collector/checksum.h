/* A hash of the live graph's contents and edges, wherever its objects lie. */
#pragma once

#include "plugins/gc-scavenger/collector/mutator.h"

/* Folds a verified mutator's graphs into `hash`, as Mutator.java does on a JVM. */
uint64_t checksum_add(uint64_t hash, const struct mutator *mutator);
