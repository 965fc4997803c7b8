#include "containers/ceiling.h"

#include "lib/io.h"

#include <math.h>

/* v1 writes "no memory limit" as a number just under 2^63. */
static const double UNLIMITED = 0x1p62;

double fl_ceiling_read(const char *folder, const char *file)
{
    g_autofree char *text = fl_read_kernel_file(folder, file);
    char *rest;

    if (!text || !g_ascii_isdigit(text[0]))
        return INFINITY;
    double limit = g_ascii_strtod(text, &rest);
    if (limit > UNLIMITED)
        return INFINITY;
    return *rest ? limit / g_ascii_strtod(rest, NULL) : limit;
}

static double tightest(const char *folder, const char *file, const char *period_file)
{
    g_autofree char *members = folder ? g_build_filename(folder, "cgroup.procs", NULL) : NULL;

    if (!members || !g_file_test(members, G_FILE_TEST_EXISTS))
        return INFINITY;
    g_autofree char *parent = g_path_get_dirname(folder);
    double own = fl_ceiling_read(folder, file);
    if (period_file && isfinite(own))
        own /= fl_ceiling_read(folder, period_file);
    return fmin(own, tightest(parent, file, period_file));
}

struct fl_ceiling fl_ceiling_of(const fl_cgroup *cgroup)
{
    bool is_v2 = cgroup->version == 2;

    return (struct fl_ceiling){
        .cpus = tightest(cgroup->folders[FL_CPU], is_v2 ? "cpu.max" : "cpu.cfs_quota_us",
                         is_v2 ? NULL : "cpu.cfs_period_us"),
        .memory_bytes = tightest(cgroup->folders[FL_MEMORY],
                                 is_v2 ? "memory.max" : "memory.limit_in_bytes", NULL),
        .pids = tightest(cgroup->folders[FL_PIDS], "pids.max", NULL),
    };
}
