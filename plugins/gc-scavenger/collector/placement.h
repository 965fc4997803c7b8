/* The `placement` option: which NUMA node each page and each thread is on. */
#pragma once

#include "plugins/gc-scavenger/collector/settings.h"
#include "plugins/gc-scavenger/collector/space.h"

enum {
    NODES_MAX = 1024
};

struct placement {
    enum placement_kind kind;
    bool has_numa; /* False if the kernel lacks the calls or refuses them. */
    int node_count;
    int nodes[NODES_MAX]; /* Those whose memory we may use. */
};

struct placement placement_plan(enum placement_kind kind);
void placement_bind(const struct placement *placement, const struct space *space);

/* Touches every page from one CPU. */
void placement_touch(char *start, size_t bytes);

/* Pins the caller if the heap is fragmented, and returns its fragment. `number` is from 0. */
int placement_settle_thread(const struct placement *placement, int number);

/* Asks the kernel where each page is. `ret_pages` gets a count for each of `nodes`. */
bool placement_count_pages(const struct placement *placement, char *start, size_t bytes,
                           long *ret_pages);
