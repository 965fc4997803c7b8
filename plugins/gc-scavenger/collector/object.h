/* An object: two header words, its references, and then its data. */
#pragma once

#include "plugins/gc-scavenger/collector/system.h"

enum {
    WORD_BYTES = 8,
    HEADER_WORDS = 2,
};

/* Once it is forwarded, the rest of the mark is the address of the copy. */
enum mark {
    MARK_FORWARDED = 1,
    MARK_SURVIVED = 2,
};

/* A filler has only the first word. */
struct object {
    uint32_t words;
    uint32_t references;
    _Atomic uintptr_t mark;
    struct object *slots[];
};

static inline size_t object_bytes(const struct object *object)
{
    return (size_t)object->words * WORD_BYTES;
}

static inline uint32_t object_data_words(const struct object *object)
{
    return object->words - HEADER_WORDS - object->references;
}

static inline uint64_t *object_data(const struct object *object)
{
    return (uint64_t *)(object->slots + object->references);
}
