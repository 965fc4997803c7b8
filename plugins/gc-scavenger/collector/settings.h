/* What the plugin passes to the collector, as one NAME=VALUE argument each. */
#pragma once

#include <stdint.h>

#define QUEUE_NAMES "locked", "lock-free"
enum queue_kind {
    QUEUE_LOCKED,
    QUEUE_LOCK_FREE,
};

#define TERMINATION_NAMES "barrier", "last-out"
enum termination_kind {
    TERMINATION_BARRIER,
    TERMINATION_LAST_OUT,
};

#define PLACEMENT_NAMES "first-touch", "interleaved", "fragmented"
enum placement_kind {
    PLACEMENT_FIRST_TOUCH,
    PLACEMENT_INTERLEAVED,
    PLACEMENT_FRAGMENTED,
};

#define VERIFY_NAMES "end", "each"
enum verify_kind {
    VERIFY_END,
    VERIFY_EACH,
};

enum {
    GC_THREADS_MAX = 512,
    MUTATORS_MAX = 64,
    EXIT_UNSUPPORTED = 4,
};

struct settings {
    int gc_threads;
    enum queue_kind queue;
    enum termination_kind termination;
    enum placement_kind placement;
    enum verify_kind verify;
    int64_t eden_bytes;
    int64_t survivor_bytes;
    int64_t old_bytes;

    int mutators;
    int shape; /* An enum shape. */
    uint64_t seed;
    int64_t live_bytes; /* These two are for all mutators together. */
    int64_t allocate_bytes;
};

/* Every setting is required: the defaults and the bounds are the plugin's. */
struct settings settings_parse(char **arguments);
