/* Does a fixed amount of arithmetic on each of several threads, and prints the seconds it took. */
#include <err.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    THREADS_MAX = 1024,
    STEPS = 200000000,
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Each step waits for the last, so another tenant of the core changes its speed little. */
static void *spin(void *state)
{
    uint64_t value = 1;

    for (int i = 0; i < STEPS; i++)
        value = (value ^ (value >> 29)) * 0xBF58476D1CE4E5B9 + 1;
    *(volatile uint64_t *)state = value;
    return NULL;
}

int main(int argc, char **argv)
{
    static pthread_t threads[THREADS_MAX];
    static uint64_t states[THREADS_MAX];
    long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    double began = now();

    if (count < 1 || count > THREADS_MAX)
        errx(EXIT_FAILURE, "give a number of threads");
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, spin, &states[i]) != 0)
            errx(EXIT_FAILURE, "cannot start a thread");
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%f\n", now() - began);
    return EXIT_SUCCESS;
}
