#include "core/plan/caveats.h"

#include "core/plan/resources.h"
#include "lib/cpulist.h"

#include <linux/magic.h>
#include <math.h>
#include <sys/vfs.h>

/* systemd bounds the tasks of every unit. Only a bound that a JVM could reach is news. */
static const double REACHABLE_PIDS = 2000;

static const char BLIND_TO_V2[] = "<8u372 || >=9 <11.0.16 || >=12 <15";

static void note_bound(fl_plan *plan, const char *kind, const struct fl_bound *bound,
                       const char *unit)
{
    if (isinf(bound->value))
        return;
    g_autofree char *text = fl_resources_describe_bound(bound, unit);
    fl_plan_note(plan, "faultlab itself runs under a %s limit of %s, so every arm does too.", kind,
                 text);
}

static void note_dirs(fl_plan *plan, const struct fl_planned_arm *arm)
{
    struct statfs disk;

    for (const struct fl_planned_neighbor *each = arm->neighbors;
         each < arm->neighbors + arm->neighbor_count; each++)
        if (each->dir && statfs(each->dir, &disk) == 0 && disk.f_type == TMPFS_MAGIC)
            fl_plan_note(plan,
                         "The dir of the neighbor \"%s\" is in memory, so it presses on no disk.",
                         each->name);
}

static void note_arm(fl_plan *plan, const struct fl_planned_arm *arm, const fl_machine *machine)
{
    note_dirs(plan, arm);
    /* faultlab and whatever else is beneath the bound take their part of it first. */
    if (!arm->limits.memory_bytes ||
        2.0 * (double)arm->limits.memory_bytes > machine->ceiling.memory_bytes.value)
        note_bound(plan, "memory", &machine->ceiling.memory_bytes, "bytes");
    if (machine->ceiling.pids.value < REACHABLE_PIDS)
        note_bound(plan, "pids", &machine->ceiling.pids, NULL);
    if (!arm->limits.cpus && CPU_COUNT(&machine->cpus) < machine->online_cpus) {
        g_autofree char *cpus = fl_cpulist_format(&machine->cpus);
        fl_plan_note(plan, "The run may use only %d of this host's %d CPUs (%s).",
                     CPU_COUNT(&machine->cpus), machine->online_cpus, cpus);
    }
    if (machine->parent->version == 2 && arm->jdk &&
        fl_jdk_range_contains(BLIND_TO_V2, &arm->jdk->version))
        fl_plan_note(plan,
                     "JDK %s cannot read cgroup v2, so it sizes itself for the host, whatever its "
                     "limits.",
                     arm->jdk->version_text);
}

void fl_caveats_note(fl_plan *plan, const fl_machine *machine)
{
    note_bound(plan, "CPU", &machine->ceiling.cpus, NULL);
    for (int i = 0; i < plan->arm_count; i++)
        if (!plan->arms[i].obstacle)
            note_arm(plan, &plan->arms[i], machine);
}
