/* The thread that stops the world, times each collection, and has the heap verified after it. */
#pragma once

#include "plugins/gc-scavenger/collector/verifier.h"

struct coordinator {
    struct settings settings;
    struct heap *heap;
    struct mutator *mutators;
    struct model *models;
    struct safepoint safepoint;
};

struct outcome {
    int64_t collections;
    int64_t verifications;
    int64_t steps;
    int64_t run_nanos; /* Without the verifier's time. */
    int64_t context_switches;
    uint64_t checksum;
    struct gang_usage usage;
};

struct coordinator *coordinator_new(const struct settings *settings);
void coordinator_free(struct coordinator *coordinator);

/* Runs the mutators to their end. A heap that differs from the model ends the program. */
struct outcome coordinator_run(struct coordinator *coordinator, void (*on_pause)(int64_t nanos));
