/* Figures on a series of GC pauses: in all, by kind, and the worst ones. */
#pragma once

#include "lib/json.h"
#include "lib/jvm/gc_log.h"

typedef struct fl_pauses fl_pauses;

fl_pauses *fl_pauses_new(void);
void fl_pauses_free(fl_pauses *pauses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_pauses, fl_pauses_free)

/* An fl_gc_pause_handler. */
void fl_pauses_add(const struct fl_gc_pause *pause, void *data);
size_t fl_pauses_count(const fl_pauses *pauses);

/* Adds the keys that docs/shell/gc-logs.md lists. Its numbers are the plugins' metrics. */
void fl_pauses_describe(fl_pauses *pauses, cJSON *object);
