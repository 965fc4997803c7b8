#include "plugins/gc-scavenger/collector/system.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int64_t now_nanos(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void futex_wait(_Atomic uint32_t *word, uint32_t while_value)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, while_value, NULL, NULL, 0);
}

void futex_wake(_Atomic uint32_t *word, int threads)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, threads, NULL, NULL, 0);
}

void futex_move_all(_Atomic uint32_t *word, _Atomic uint32_t *target)
{
    syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, (long)INT_MAX, target,
            atomic_load_explicit(word, memory_order_relaxed));
}

void *allocate_array(size_t count, size_t size)
{
    void *array;

    if (posix_memalign(&array, CACHE_LINE_BYTES, count * size) != 0)
        errx(EXIT_FAILURE, "out of memory");
    return memset(array, 0, count * size);
}

pthread_t start_thread(const char *name, void *(*run)(void *), void *argument)
{
    pthread_t thread;

    errno = pthread_create(&thread, NULL, run, argument);
    if (errno)
        err(EXIT_FAILURE, "cannot start a %s thread; raise pids_limit", name);
    pthread_setname_np(thread, name);
    return thread;
}
