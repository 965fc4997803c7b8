/* A stretch of the heap, from which threads take buffers to allocate in. */
#pragma once

#include "plugins/gc-scavenger/collector/system.h"

enum {
    CARD_BYTES = 512
};

/* One thread's own. Zeroed, it is empty. */
struct buffer {
    char *top;
    char *end;
};

struct fragment {
    OWN_CACHE_LINE _Atomic size_t used_bytes;
};

struct space {
    char *start;
    size_t fragment_bytes;
    int fragment_count;
    struct fragment *fragments;
};

static inline size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static inline size_t buffer_room(const struct buffer *buffer)
{
    return (uintptr_t)buffer->end - (uintptr_t)buffer->top;
}

static inline void *buffer_allocate(struct buffer *buffer, size_t bytes)
{
    buffer->top += bytes;
    return buffer->top - bytes;
}

/* Rounds each fragment up to whole pages. The caller sets `start`. */
struct space space_plan(size_t bytes, int fragment_count);
size_t space_bytes(const struct space *space);

/*
 * Takes `wanted` bytes or what is left, but at least `needed`, in whole cards. The fragment of
 * `home` comes first, and the others once it is full. False if there is no room.
 */
bool space_take(struct space *space, int home, size_t needed, size_t wanted,
                struct buffer *ret_buffer);

/* Whether the address is in a buffer that has been taken. */
bool space_has_in_use(const struct space *space, const void *address);
void space_clear(struct space *space);
