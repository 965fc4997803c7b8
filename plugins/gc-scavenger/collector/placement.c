#include "plugins/gc-scavenger/collector/placement.h"

#include <err.h>
#include <numa.h>
#include <numaif.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PAGES_PER_QUERY = 1024
};

struct placement placement_plan(enum placement_kind kind)
{
    struct placement placement = {.kind = kind, .node_count = 1};

    placement.has_numa = get_mempolicy(NULL, NULL, 0, NULL, 0) == 0;
    if (!placement.has_numa && kind != PLACEMENT_FIRST_TOUCH)
        err(EXIT_UNSUPPORTED, "this placement needs a kernel with NUMA, and in a container "
                              "CAP_SYS_NICE; use first-touch here");
    if (!placement.has_numa)
        return placement;

    struct bitmask *allowed = numa_get_mems_allowed();
    placement.node_count = 0;
    for (int node = 0; node < NODES_MAX; node++)
        if (numa_bitmask_isbitset(allowed, (unsigned)node))
            placement.nodes[placement.node_count++] = node;
    numa_bitmask_free(allowed);
    return placement;
}

/* libnuma's own wrappers of mbind() only print a failure, and go on. */
static void set_policy(char *start, size_t bytes, int policy, const int *nodes, int node_count)
{
    struct bitmask *mask = numa_allocate_nodemask();

    for (int i = 0; i < node_count; i++)
        numa_bitmask_setbit(mask, (unsigned)nodes[i]);
    if (mbind(start, bytes, policy, mask->maskp, mask->size + 1, 0) < 0)
        err(EXIT_FAILURE, "cannot set the heap's NUMA policy");
    numa_bitmask_free(mask);
}

void placement_bind(const struct placement *placement, const struct space *space)
{
    if (!placement->has_numa)
        return;
    /* Local is the default, but asking for it keeps the kernel's NUMA balancing away. */
    if (placement->kind == PLACEMENT_FIRST_TOUCH)
        set_policy(space->start, space_bytes(space), MPOL_LOCAL, NULL, 0);
    else if (space->fragment_count == 1)
        set_policy(space->start, space_bytes(space), MPOL_INTERLEAVE, placement->nodes,
                   placement->node_count);
    else
        for (int i = 0; i < space->fragment_count; i++)
            set_policy(space->start + (size_t)i * space->fragment_bytes, space->fragment_bytes,
                       MPOL_PREFERRED, &placement->nodes[i], 1);
}

static cpu_set_t allowed_cpus(void)
{
    cpu_set_t cpus;

    if (sched_getaffinity(0, sizeof cpus, &cpus) < 0)
        err(EXIT_FAILURE, "cannot list the CPUs");
    return cpus;
}

static void run_on(const cpu_set_t *cpus)
{
    if (sched_setaffinity(0, sizeof *cpus, cpus) < 0)
        err(EXIT_FAILURE, "cannot pin a thread");
}

void placement_touch(char *start, size_t bytes)
{
    cpu_set_t allowed = allowed_cpus();
    cpu_set_t here = {0};

    CPU_SET(sched_getcpu(), &here);
    run_on(&here);
    for (size_t offset = 0; offset < bytes; offset += (size_t)getpagesize())
        ((volatile char *)start)[offset] = 0;
    run_on(&allowed);
}

static cpu_set_t allowed_cpus_of(int node)
{
    /* libnuma fills its tables on first use, without a lock. */
    static pthread_mutex_t libnuma = PTHREAD_MUTEX_INITIALIZER;
    cpu_set_t cpus = allowed_cpus();

    pthread_mutex_lock(&libnuma);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &cpus) && numa_node_of_cpu(cpu) != node)
            CPU_CLR(cpu, &cpus);
    pthread_mutex_unlock(&libnuma);
    return cpus;
}

int placement_settle_thread(const struct placement *placement, int number)
{
    if (placement->kind != PLACEMENT_FRAGMENTED)
        return 0;
    int home = number % placement->node_count;
    cpu_set_t cpus = allowed_cpus_of(placement->nodes[home]);

    /* A cpuset may leave a node its memory but none of its CPUs. */
    if (CPU_COUNT(&cpus) > 0)
        run_on(&cpus);
    return home;
}

bool placement_count_pages(const struct placement *placement, char *start, size_t bytes,
                           long *ret_pages)
{
    long by_node[NODES_MAX] = {0};

    for (size_t offset = 0; offset < bytes;) {
        void *pages[PAGES_PER_QUERY];
        int nodes[PAGES_PER_QUERY];
        size_t count = 0;
        for (; count < PAGES_PER_QUERY && offset < bytes; offset += (size_t)getpagesize())
            pages[count++] = start + offset;
        if (move_pages(0, count, pages, NULL, nodes, 0) < 0)
            return false;
        for (size_t i = 0; i < count; i++)
            if (nodes[i] >= 0)
                by_node[nodes[i]]++;
    }
    for (int i = 0; i < placement->node_count; i++)
        ret_pages[i] = by_node[placement->nodes[i]];
    return true;
}
