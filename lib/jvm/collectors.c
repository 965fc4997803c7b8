#include "lib/jvm/collectors.h"

#include "lib/text.h"

const struct fl_collector fl_collectors[] = {
    {"Serial", "UseSerialGC"},
    {"Parallel", "UseParallelGC"},
    {"CMS", "UseConcMarkSweepGC"},
    {"G1", "UseG1GC"},
    {"Z", "UseZGC"},
    {"Shenandoah", "UseShenandoahGC"},
    {"Epsilon", "UseEpsilonGC"},
    {0},
};

const char *fl_jvm_collector(GHashTable *flags)
{
    for (const struct fl_collector *collector = fl_collectors; collector->name; collector++)
        if (fl_streq(g_hash_table_lookup(flags, collector->flag), "true"))
            return collector->name;
    /* JDK 8 falls back on Serial without setting its flag. */
    return g_hash_table_contains(flags, "UseSerialGC") ? "Serial" : NULL;
}
