#include "core/runner/sampler.h"

#include "containers/counters.h"
#include "core/runner/neighbor.h"
#include "core/runner/series.h"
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

/* The kernel counts no period while a cgroup is idle. */
static double throttled_share(const struct fl_sampler *before, const struct fl_sampler *after)
{
    double periods = after->periods - before->periods;

    return periods == 0 ? 0 : (after->throttled_periods - before->throttled_periods) / periods;
}

bool fl_sampler_tend(struct fl_trial_state *trial, GError **error)
{
    const fl_cgroup *container = trial->site.container;
    bool has_quota = trial->arm->limits.cpu_limit_milli > 0;
    struct fl_sampler before = trial->sampler;
    const struct fl_sampler *after = &trial->sampler;
    double seconds = fl_now() - fmax(before.taken, trial->started);

    if (trial->setup.round < 0 || seconds < SAMPLE_SECONDS)
        return true;
    trial->sampler = (struct fl_sampler){
        .taken = fl_now(),
        .cpu_seconds = fl_counters_now(container, "cpu_time"),
        .periods = has_quota ? fl_counters_cpu_periods(container) : NAN,
        .throttled_periods = has_quota ? fl_counters_now(container, "throttled_periods") : NAN,
    };
    for (guint i = 0; i < trial->neighbors->len; i++)
        if (!sample_neighbor(trial, trial->neighbors->pdata[i], error))
            return false;
    return add_if_known(trial, FL_SERIES_CPU, (after->cpu_seconds - before.cpu_seconds) / seconds,
                        error) &&
           add_if_known(trial, FL_SERIES_MEMORY, fl_counters_anon_bytes(container), error) &&
           add_if_known(trial, FL_SERIES_THROTTLING, throttled_share(&before, after), error);
}
