#include "plugins/gc-scavenger/collector/heap.h"

#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>

static void map(struct heap *heap)
{
    struct space *spaces[] = {&heap->eden, &heap->from, &heap->to, &heap->old};
    size_t bytes = heap->young_bytes + heap->old_bytes;

    heap->start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (heap->start == MAP_FAILED)
        err(EXIT_FAILURE, "cannot map %zu bytes; lower params.eden, survivor or old", bytes);
    /* A huge page lies on one node, whatever the placement asks for. */
    madvise(heap->start, bytes, MADV_NOHUGEPAGE);

    char *next = heap->start;
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++) {
        spaces[i]->start = next;
        next += space_bytes(spaces[i]);
        placement_bind(&heap->placement, spaces[i]);
    }
    placement_touch(heap->start, bytes);
}

struct heap *heap_new(const struct settings *settings)
{
    struct heap *heap = allocate_array(1, sizeof *heap);

    heap->placement = placement_plan(settings->placement);
    int fragments = settings->placement == PLACEMENT_FRAGMENTED ? heap->placement.node_count : 1;
    heap->eden = space_plan((size_t)settings->eden_bytes, fragments);
    heap->from = space_plan((size_t)settings->survivor_bytes, fragments);
    heap->to = space_plan((size_t)settings->survivor_bytes, fragments);
    heap->old = space_plan((size_t)settings->old_bytes, 1);
    heap->young_bytes = space_bytes(&heap->eden) + 2 * space_bytes(&heap->to);
    heap->old_bytes = space_bytes(&heap->old);
    map(heap);
    heap->dirty_cards = allocate_array(heap->old_bytes / CARD_BYTES, sizeof *heap->dirty_cards);
    heap->first_objects = allocate_array(heap->old_bytes / CARD_BYTES, sizeof *heap->first_objects);
    return heap;
}

void heap_free(struct heap *heap)
{
    munmap(heap->start, heap->young_bytes + heap->old_bytes);
    free(heap->eden.fragments);
    free(heap->from.fragments);
    free(heap->to.fragments);
    free(heap->old.fragments);
    free(heap->dirty_cards);
    free(heap->first_objects);
    free(heap);
}

void heap_retire_old_buffer(struct heap *heap, struct buffer *buffer)
{
    if (buffer_room(buffer) > 0) {
        struct object *filler = (struct object *)buffer->top;
        filler->words = (uint32_t)(buffer_room(buffer) / WORD_BYTES);
        filler->references = 0;
        heap_record_old(heap, filler);
    }
    *buffer = (struct buffer){0};
}

size_t heap_used_cards(const struct heap *heap)
{
    return atomic_load_explicit(&heap->old.fragments->used_bytes, memory_order_relaxed) /
           CARD_BYTES;
}

void heap_flip(struct heap *heap)
{
    struct space emptied = heap->from;

    heap->from = heap->to;
    heap->to = emptied;
    space_clear(&heap->to);
    space_clear(&heap->eden);
}
