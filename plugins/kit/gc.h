/* What the collector plugins share: the mutators' options, and the pauses' metrics. */
#pragma once

#include "lib/jvm/pauses.h"
#include "plugins/kit/graph_shapes.h"

#include <faultlab/plugin.h>

/* How often a workload's log is read, which is how late a point of the `pause` series may be. */
#define FL_GC_POLL_SECONDS 0.05

struct fl_mutators {
    int64_t count;
    const char *shape;
    int64_t seed;
    int64_t live_bytes;
    int64_t allocate_bytes;
};

/* clang-format off */
#define FL_MUTATOR_OPTIONS(base)                                                                   \
    {.name = "mutators", .type = FL_OPTION_COUNT, .fallback = "2", .min = 1, .max = 64,            \
     .offset = (base) + offsetof(struct fl_mutators, count),                                       \
     .help = "Application threads."},                                                              \
    {.name = "shape", .type = FL_OPTION_CHOICE, .fallback = "mixed",                               \
     .choices = (const char *const[]){FL_GRAPH_SHAPES, NULL},                                      \
     .offset = (base) + offsetof(struct fl_mutators, shape),                                       \
     .help = "The object graphs that they build."},                                                \
    {.name = "seed", .type = FL_OPTION_COUNT, .fallback = "1", .min = 0, .max = UINT32_MAX,        \
     .offset = (base) + offsetof(struct fl_mutators, seed),                                        \
     .help = "Decides every step that they take."},                                                \
    {.name = "live", .type = FL_OPTION_BYTES, .fallback = "2Mi", .min = 1 << 12, .max = 0x1p34,    \
     .offset = (base) + offsetof(struct fl_mutators, live_bytes),                                  \
     .help = "About how much they keep reachable."},                                               \
    {.name = "allocate", .type = FL_OPTION_BYTES, .fallback = "1Gi", .min = 1 << 20, .max = 0x1p40,\
     .offset = (base) + offsetof(struct fl_mutators, allocate_bytes),                              \
     .help = "About how much they allocate before the trial ends."}

#define FL_PAUSE_METRICS                                                                           \
    {"pause_p50", "seconds", "lower", "The median pause."},                                        \
    {"pause_p99", "seconds", "lower",                                                              \
     "The p99 pause by nearest rank, so the longest of under 100."},                               \
    {"pause_max", "seconds", "lower", "The longest pause."},                                       \
    {"pause_total", "seconds", "lower", "All pauses together."},                                   \
    {"pauses", "count", NULL, "How often the world was stopped."}

#define FL_GC_METRICS                                                                              \
    FL_PAUSE_METRICS,                                                                              \
    {"throughput", "count", "higher", "The mutators' steps in a second, pauses included."},        \
    {"heap_checksum", "text", NULL,                                                                \
     "A hash of the live graph. Only the mutators' options change it."}
/* clang-format on */

/* Adds "NAME=VALUE". */
void fl_gc_add_setting(GStrvBuilder *argv, const char *name, const char *value);
void fl_gc_add_number(GStrvBuilder *argv, const char *name, int64_t value);
void fl_gc_add_mutators(GStrvBuilder *argv, const struct fl_mutators *mutators);

/* Tells the report what this host cannot show. */
void fl_gc_note_host(const struct fl_host *host);

/* Records FL_PAUSE_METRICS. The second is for mutators, which are expected to cause a pause. */
void fl_gc_record_figures(const struct fl_host *host, fl_pauses *pauses);
void fl_gc_record_pauses(const struct fl_host *host, fl_pauses *pauses);
