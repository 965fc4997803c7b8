#include "containers/limits.h"

#include "lib/io.h"
#include "lib/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum {
    SHARES_MIN = 2,
    SHARES_MAX = 262144,
    WEIGHT_MAX = 10000,
    QUOTA_MIN_USEC = 1000,
    PERIOD_DEFAULT_USEC = 100000,
};

int64_t fl_cpu_shares(int64_t millicores)
{
    return CLAMP(millicores * 1024 / 1000, SHARES_MIN, SHARES_MAX);
}

int64_t fl_cpu_weight(int64_t shares, enum fl_weight_formula formula)
{
    if (shares <= SHARES_MIN)
        return 1;
    if (shares >= SHARES_MAX)
        return WEIGHT_MAX;
    if (formula == FL_WEIGHT_LINEAR)
        return 1 + (shares - SHARES_MIN) * (WEIGHT_MAX - 1) / (SHARES_MAX - SHARES_MIN);

    /* One division, with 7/34 as 126/612, makes 1024 shares exactly 10^2. */
    double bits = log2((double)shares);
    return (int64_t)ceil(pow(10, (bits * bits + 125 * bits - 126) / 612));
}

static void clear_setting(void *setting)
{
    g_free(((struct fl_setting *)setting)->value);
}

GArray *fl_settings_new(void)
{
    GArray *settings = g_array_new(false, false, sizeof(struct fl_setting));

    g_array_set_clear_func(settings, clear_setting);
    return settings;
}

static char *decimal(int64_t number)
{
    return g_strdup_printf("%" PRId64, number);
}

void fl_settings_add(GArray *settings, struct fl_setting setting)
{
    g_array_append_val(settings, setting);
}

void fl_settings_add_weight(GArray *settings, const struct fl_limits *limits, int cgroup_version)
{
    int64_t shares = fl_cpu_shares(limits->cpu_request_milli);

    if (cgroup_version == 2)
        fl_settings_add(settings,
                        (struct fl_setting){FL_CPU, "cpu.weight",
                                            decimal(fl_cpu_weight(shares, limits->weight_formula)),
                                            false});
    else
        fl_settings_add(settings,
                        (struct fl_setting){FL_CPU, "cpu.shares", decimal(shares), false});
}

static void add_quota(GArray *settings, const struct fl_limits *limits, bool is_v2)
{
    int64_t period = limits->cpu_period_usec ? limits->cpu_period_usec : PERIOD_DEFAULT_USEC;
    int64_t quota = MAX(limits->cpu_limit_milli * period / 1000, QUOTA_MIN_USEC);

    if (is_v2) {
        g_autofree char *ceiling = limits->cpu_limit_milli ? decimal(quota) : g_strdup("max");
        char *bandwidth = g_strdup_printf("%s %" PRId64, ceiling, period);
        fl_settings_add(settings, (struct fl_setting){FL_CPU, "cpu.max", bandwidth, false});
        return;
    }
    fl_settings_add(settings,
                    (struct fl_setting){FL_CPU, "cpu.cfs_period_us", decimal(period), false});
    if (limits->cpu_limit_milli)
        fl_settings_add(settings,
                        (struct fl_setting){FL_CPU, "cpu.cfs_quota_us", decimal(quota), false});
}

static bool host_has_swap(void)
{
    struct sysinfo system;

    return sysinfo(&system) == 0 && system.totalswap > 0;
}

static void add_memory(GArray *settings, const struct fl_limits *limits, bool is_v2)
{
    /* The kernel would round down to pages too; doing it here lets the read-back be exact. */
    int64_t bytes = limits->memory_bytes - limits->memory_bytes % sysconf(_SC_PAGESIZE);
    bool has_swap = host_has_swap();

    if (is_v2) {
        if (bytes)
            fl_settings_add(settings,
                            (struct fl_setting){FL_MEMORY, "memory.max", decimal(bytes), false});
        fl_settings_add(settings,
                        (struct fl_setting){FL_MEMORY, "memory.swap.max", decimal(0), !has_swap});
        fl_settings_add(settings,
                        (struct fl_setting){FL_MEMORY, "memory.oom.group", decimal(1), false});
        return;
    }
    if (bytes) {
        fl_settings_add(settings, (struct fl_setting){FL_MEMORY, "memory.limit_in_bytes",
                                                      decimal(bytes), false});
        fl_settings_add(settings, (struct fl_setting){FL_MEMORY, "memory.memsw.limit_in_bytes",
                                                      decimal(bytes), true});
    }
    if (has_swap)
        fl_settings_add(settings,
                        (struct fl_setting){FL_MEMORY, "memory.swappiness", decimal(0), false});
}

GArray *fl_limits_settings(const struct fl_limits *limits, int cgroup_version)
{
    GArray *settings = fl_settings_new();

    fl_settings_add_weight(settings, limits, cgroup_version);
    add_quota(settings, limits, cgroup_version == 2);
    add_memory(settings, limits, cgroup_version == 2);
    if (limits->cpus)
        fl_settings_add(
            settings, (struct fl_setting){FL_CPUSET, "cpuset.cpus", g_strdup(limits->cpus), false});
    if (limits->pids)
        fl_settings_add(settings,
                        (struct fl_setting){FL_PIDS, "pids.max", decimal(limits->pids), false});
    return settings;
}

unsigned fl_limits_controllers(const struct fl_limits *limits)
{
    return FL_BASIC_CONTROLLERS | (limits->cpus ? FL_BIT(FL_CPUSET) : 0) |
           (limits->pids ? FL_BIT(FL_PIDS) : 0);
}

static bool explain_refusal(const struct fl_setting *setting, GError **error)
{
    if (errno == ENOENT)
        return fl_unsupported(error, "this kernel has no %s; use one that was built with it",
                              setting->file);
    /* From inside a container, the ancestor that holds the quota may be out of sight. */
    if (errno == EINVAL && fl_streq(setting->file, "cpu.cfs_quota_us"))
        return fl_unsupported(error, "cpu_limit is above the CPU quota that faultlab itself runs "
                                     "under; lower it, or raise that quota");
    return fl_fail_errno(error, "cannot set %s to %s", setting->file, setting->value);
}

bool fl_setting_apply(const struct fl_setting *setting, const fl_cgroup *cgroup, cJSON *read_back,
                      GError **error)
{
    if (!fl_cgroup_write(cgroup, setting->controller, setting->file, setting->value))
        return (errno == ENOENT && setting->is_optional) || explain_refusal(setting, error);

    /* On v2, cpuset.cpus echoes the wish; what the parent grants is in another file. */
    bool is_v2_cpuset = cgroup->version == 2 && setting->controller == FL_CPUSET;
    g_autofree char *actual = fl_cgroup_read(
        cgroup, setting->controller, is_v2_cpuset ? "cpuset.cpus.effective" : setting->file);
    if (!fl_streq(actual, setting->value))
        return fl_fail(error, "the limit did not land: %s was set to %s and reads back as %s",
                       setting->file, setting->value, actual ? actual : "nothing");
    fl_json_put_text(read_back, setting->file, actual);
    return true;
}

bool fl_limits_apply(const GArray *settings, const fl_cgroup *cgroup, cJSON *read_back,
                     GError **error)
{
    for (guint i = 0; i < settings->len; i++)
        if (!fl_setting_apply(&g_array_index(settings, struct fl_setting, i), cgroup, read_back,
                              error))
            return false;
    return true;
}
