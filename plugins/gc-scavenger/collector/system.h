/* The clock, futexes, and the calls whose failure ends the program. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CACHE_LINE_BYTES = 128, /* Some arm64 cores have such lines, and x86 fetches them in pairs. */
};

#define OWN_CACHE_LINE _Alignas(CACHE_LINE_BYTES)

int64_t now_nanos(void);

/* It may return early, so callers loop. */
void futex_wait(_Atomic uint32_t *word, uint32_t while_value);
void futex_wake(_Atomic uint32_t *word, int threads);

/* Moves every thread that waits on `word` to `target`, and wakes none. `word` must hold still. */
void futex_move_all(_Atomic uint32_t *word, _Atomic uint32_t *target);

/* Zeroed, and aligned to a cache line. */
void *allocate_array(size_t count, size_t size);

pthread_t start_thread(const char *name, void *(*run)(void *), void *argument);

static inline void spin_once(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}
