#include "core/runner/shelf.h"

#include "lib/io.h"

#include <stdalign.h>
#include <stdint.h>
#include <sys/mman.h>

/* Addresses only: it takes memory a MiB at a time, and what does not fit stays on the heap. */
static const size_t SHELF_BYTES = 512 * FL_MIB;

static struct {
    char *start;
    size_t used_bytes;
    size_t writable_bytes;
    bool is_filling;
} shelf;

static bool make_room(size_t bytes)
{
    while (shelf.used_bytes + bytes > shelf.writable_bytes) {
        if (shelf.writable_bytes == SHELF_BYTES ||
            mprotect(shelf.start + shelf.writable_bytes, FL_MIB, PROT_READ | PROT_WRITE) < 0)
            return false;
        shelf.writable_bytes += FL_MIB;
    }
    return true;
}

static void *allocate(size_t size)
{
    size_t bytes = size + -size % alignof(cJSON);

    if (!shelf.is_filling || !make_room(bytes))
        return malloc(size);
    shelf.used_bytes += bytes;
    return shelf.start + shelf.used_bytes - bytes;
}

static void release(void *memory)
{
    if ((uintptr_t)memory - (uintptr_t)shelf.start >= shelf.used_bytes)
        free(memory);
}

static bool set_up(void)
{
    void *start = mmap(NULL, SHELF_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (start == MAP_FAILED)
        return false;
    madvise(start, SHELF_BYTES, MADV_WIPEONFORK);
    shelf.start = start;
    cJSON_InitHooks(&(cJSON_Hooks){allocate, release});
    return true;
}

cJSON *fl_shelf_put(cJSON *tree)
{
    if (!shelf.start && !set_up())
        return tree;
    shelf.is_filling = true;
    cJSON *copy = cJSON_Duplicate(tree, true);
    shelf.is_filling = false;
    cJSON_Delete(tree);
    return copy;
}
