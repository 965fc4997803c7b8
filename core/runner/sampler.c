#include "core/runner/sampler.h"

#include "containers/counters.h"
#include "core/runner/neighbor.h"
#include "core/runner/series.h"
#include "core/runner/target_watch.h"
#include "lib/io.h"

#include <math.h>

/* Two of the kernel's usual CPU periods. */
static const double SAMPLE_SECONDS = 0.2;

static bool add_if_known(struct fl_trial_state *trial, const char *name, double value,
                         GError **error)
{
    return !isfinite(value) ||
           fl_series_add(trial, name, trial->sampler.taken - trial->started, value, error);
}

static bool sample_neighbor(struct fl_trial_state *trial, struct fl_neighbor *neighbor,
                            GError **error)
{
    if (neighbor->job.is_stopped || neighbor->work <= 0)
        return true;
    g_autofree char *name =
        g_strconcat(neighbor->plan->name, ".", neighbor->plan->tool->pace_series, NULL);
    double pace = (neighbor->work - neighbor->sampled_work) /
                  (neighbor->job.work_counted - neighbor->sampled_work_counted);

    neighbor->sampled_work = neighbor->work;
    neighbor->sampled_work_counted = neighbor->job.work_counted;
    return add_if_known(trial, name, pace, error);
}

/* `names` are those of its CPUs in use, its memory and its throttling. */
static bool sample_cgroup(struct fl_trial_state *trial, const fl_cgroup *cgroup, bool has_quota,
                          const char *const names[3], struct fl_cpu_sample *last, double seconds,
                          GError **error)
{
    g_autoptr(GHashTable) periods_before = last->periods;
    double cpu_before = last->cpu_seconds;

    last->cpu_seconds = fl_counters_now(cgroup, "cpu_time");
    last->periods = has_quota ? fl_counters_take_periods(cgroup) : NULL;
    double throttling = last->periods && (periods_before || !isnan(cpu_before))
                            ? fl_counters_throttled_share(periods_before, last->periods)
                            : NAN;
    return add_if_known(trial, names[0], (last->cpu_seconds - cpu_before) / seconds, error) &&
           add_if_known(trial, names[1], fl_counters_anon_bytes(cgroup), error) &&
           add_if_known(trial, names[2], throttling, error);
}

bool fl_sampler_tend(struct fl_trial_state *trial, GError **error)
{
    static const char *const of_container[] = {FL_SERIES_CPU, FL_SERIES_MEMORY,
                                               FL_SERIES_THROTTLING};
    static const char *const of_target[] = {FL_SERIES_TARGET_CPU, FL_SERIES_TARGET_MEMORY,
                                            FL_SERIES_TARGET_THROTTLING};
    struct fl_sampler *sampler = &trial->sampler;
    const fl_cgroup *target = fl_target_watch_cgroup(trial);
    double seconds = fl_now() - fmax(sampler->taken, trial->started);

    if (trial->setup.round < 0 || seconds < SAMPLE_SECONDS)
        return true;
    /* Unlike the container's, its counters did not start with the trial. */
    if (sampler->taken == 0)
        sampler->target.cpu_seconds = NAN;
    sampler->taken = fl_now();
    for (guint i = 0; i < trial->neighbors->len; i++)
        if (!sample_neighbor(trial, trial->neighbors->pdata[i], error))
            return false;
    return (trial->arm->arm->uses_running_service ||
            sample_cgroup(trial, trial->site.container, trial->arm->limits.cpu_limit_milli > 0,
                          of_container, &sampler->container, seconds, error)) &&
           (!target ||
            sample_cgroup(trial, target, true, of_target, &sampler->target, seconds, error));
}

void fl_sampler_clear(struct fl_sampler *sampler)
{
    g_clear_pointer(&sampler->container.periods, g_hash_table_unref);
    g_clear_pointer(&sampler->target.periods, g_hash_table_unref);
}
