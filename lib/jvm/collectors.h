/* HotSpot's garbage collectors, and the flags that choose them. */
#pragma once

#include <glib.h>

struct fl_collector {
    const char *name;
    const char *flag;
};

/* Ended by a zeroed row. */
extern const struct fl_collector fl_collectors[];

/* The name of the one that a JVM with these final flags runs, or NULL. */
const char *fl_jvm_collector(GHashTable *flags);
