/* The collector as a program. It prints each pause as it happens, and then its metrics. */
#include "plugins/gc-scavenger/collector/coordinator.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double seconds(int64_t nanos)
{
    return (double)nanos / 1e9;
}

static void print_pause(int64_t nanos)
{
    printf("pause %.9f\n", seconds(nanos));
}

static void print_placement(const struct heap *heap)
{
    const struct placement *placement = &heap->placement;
    long pages[NODES_MAX];
    double even = 0;
    double furthest = 0;

    if (!placement_count_pages(placement, heap->start, heap->young_bytes + heap->old_bytes, pages))
        return;
    for (int i = 0; i < placement->node_count; i++)
        even += (double)pages[i] / placement->node_count;
    for (int i = 0; i < placement->node_count; i++)
        furthest = fmax(furthest, fabs((double)pages[i] - even));
    printf("numa_nodes %d\nnode_imbalance %.6f\n", placement->node_count, furthest / even);
}

static void print_outcome(const struct outcome *outcome)
{
    const struct gang_usage *usage = &outcome->usage;

    printf("throughput %.1f\n", (double)outcome->steps / seconds(outcome->run_nanos));
    printf("lock_waits %" PRId64 "\n", usage->locks.waits);
    printf("lock_wait_time %.9f\n", seconds(usage->locks.wait_nanos));
    printf("context_switches %" PRId64 "\n", outcome->context_switches);
    printf("steals %" PRId64 "\n", usage->steals);
    printf("termination_time %.9f\n", seconds(usage->termination_nanos));
    printf("bytes_copied %" PRId64 "\n", usage->bytes_copied);
    printf("bytes_promoted %" PRId64 "\n", usage->bytes_promoted);
    printf("verifications %" PRId64 "\n", outcome->verifications);
    printf("heap_checksum 0x%016" PRIx64 "\n", outcome->checksum);
}

int main(int argc, char **argv)
{
    struct settings settings = settings_parse(argv + (argc > 0));
    struct coordinator *coordinator = coordinator_new(&settings);

    setlinebuf(stdout);
    struct outcome outcome = coordinator_run(coordinator, print_pause);
    print_placement(coordinator->heap);
    print_outcome(&outcome);
    coordinator_free(coordinator);
    return EXIT_SUCCESS;
}
