/* HotSpot's performance counters, as a JVM on this machine keeps them in its hsperfdata file. */
#pragma once

#include <glib.h>

enum fl_counter_lookup {
    FL_COUNTER_FOUND,
    FL_COUNTER_ABSENT,
    FL_COUNTERS_UNREADABLE,
};

/* Looks for a counter that is one number. `ret_value` is set only if it is found. */
enum fl_counter_lookup fl_jvm_counter(const char *file, size_t size, const char *name,
                                      gint64 *ret_value);
