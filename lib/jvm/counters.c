#include "lib/jvm/counters.h"

#include <stdbool.h>

/* The layouts are those of HotSpot's perfMemory.hpp, in the machine's byte order. */
struct prologue {
    guint32 magic; /* This alone is big-endian. */
    guint8 byte_order;
    guint8 major_version;
    guint8 minor_version;
    guint8 is_accessible;
    guint32 used_bytes;
    guint32 overflow_bytes;
    guint64 modified;
    guint32 first_entry;
    guint32 entry_count;
};

struct entry {
    guint32 length;
    guint32 name_offset;
    guint32 vector_length;
    char type;
    guint8 flags;
    guint8 units;
    guint8 variability;
    guint32 data_offset;
};

static bool is_named(const char *start, const struct entry *entry, const char *name)
{
    size_t size = strlen(name) + 1;

    return entry->name_offset + size <= entry->length &&
           memcmp(start + entry->name_offset, name, size) == 0;
}

static enum fl_counter_lookup read_value(const char *start, const struct entry *entry,
                                         gint64 *ret_value)
{
    if (entry->type != 'J' || entry->vector_length != 0 ||
        entry->data_offset + sizeof *ret_value > entry->length)
        return FL_COUNTERS_UNREADABLE;
    memcpy(ret_value, start + entry->data_offset, sizeof *ret_value);
    return FL_COUNTER_FOUND;
}

enum fl_counter_lookup fl_jvm_counter(const char *file, size_t size, const char *name,
                                      gint64 *ret_value)
{
    struct prologue prologue;
    struct entry entry;

    if (size < sizeof prologue)
        return FL_COUNTERS_UNREADABLE;
    memcpy(&prologue, file, sizeof prologue);
    if (GUINT32_FROM_BE(prologue.magic) != 0xcafec0c0 || prologue.major_version != 2)
        return FL_COUNTERS_UNREADABLE;

    size_t offset = prologue.first_entry;
    for (guint32 i = 0; i < prologue.entry_count; i++, offset += entry.length) {
        if (offset + sizeof entry > size)
            return FL_COUNTERS_UNREADABLE;
        memcpy(&entry, file + offset, sizeof entry);
        if (entry.length < sizeof entry || offset + entry.length > size)
            return FL_COUNTERS_UNREADABLE;
        if (is_named(file + offset, &entry, name))
            return read_value(file + offset, &entry, ret_value);
    }
    /* Counters that did not fit in the file are kept elsewhere. */
    return prologue.overflow_bytes ? FL_COUNTERS_UNREADABLE : FL_COUNTER_ABSENT;
}
