#include "plugins/gc-scavenger/collector/space.h"

#include <sys/param.h>
#include <unistd.h>

struct space space_plan(size_t bytes, int fragment_count)
{
    return (struct space){
        .fragment_bytes = round_up(bytes / (size_t)fragment_count, (size_t)getpagesize()),
        .fragment_count = fragment_count,
        .fragments = allocate_array((size_t)fragment_count, sizeof(struct fragment)),
    };
}

size_t space_bytes(const struct space *space)
{
    return space->fragment_bytes * (size_t)space->fragment_count;
}

/* Relaxed will do: this only divides addresses, and publishes nothing that is stored there. */
static bool take_from(struct space *space, int index, size_t needed, size_t wanted,
                      struct buffer *ret_buffer)
{
    _Atomic size_t *used_bytes = &space->fragments[index].used_bytes;
    size_t used = atomic_load_explicit(used_bytes, memory_order_relaxed);
    size_t taken;

    do {
        taken = MIN(round_up(MAX(needed, wanted), CARD_BYTES), space->fragment_bytes - used);
        if (taken < needed)
            return false;
    } while (!atomic_compare_exchange_weak_explicit(used_bytes, &used, used + taken,
                                                    memory_order_relaxed, memory_order_relaxed));
    ret_buffer->top = space->start + (size_t)index * space->fragment_bytes + used;
    ret_buffer->end = ret_buffer->top + taken;
    return true;
}

bool space_take(struct space *space, int home, size_t needed, size_t wanted,
                struct buffer *ret_buffer)
{
    for (int i = 0; i < space->fragment_count; i++)
        if (take_from(space, (home + i) % space->fragment_count, needed, wanted, ret_buffer))
            return true;
    return false;
}

bool space_has_in_use(const struct space *space, const void *address)
{
    size_t offset = (uintptr_t)address - (uintptr_t)space->start;

    return offset < space_bytes(space) &&
           offset % space->fragment_bytes <
               atomic_load_explicit(&space->fragments[offset / space->fragment_bytes].used_bytes,
                                    memory_order_relaxed);
}

void space_clear(struct space *space)
{
    for (int i = 0; i < space->fragment_count; i++)
        atomic_store_explicit(&space->fragments[i].used_bytes, 0, memory_order_relaxed);
}
