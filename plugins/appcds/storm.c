#include "plugins/appcds/storm.h"

#include "lib/io.h"
#include "plugins/appcds/launch.h"
#include "plugins/appcds/sharing.h"
#include "plugins/kit/counters.h"
#include "plugins/kit/notes.h"
#include "plugins/kit/usage.h"

#include <math.h>
#include <signal.h>

static const double STOP_GRACE_SECONDS = 10;

enum {
    SAMPLE_USEC = 20000
};

struct member {
    launch launch;
    char *saved_counters; /* Where a program's JVM leaves them as it exits. */
    GThread *waiter;
    int is_awaited;
    GError *failure;
};

typedef struct storm {
    const struct fl_host *host;
    const struct fl_trial *trial;
    const application *app;
    struct member *members;
    int count;
} storm;

static void storm_clear(storm *all)
{
    for (int i = 0; i < all->count; i++) {
        launch_clear(&all->members[i].launch);
        g_free(all->members[i].saved_counters);
        g_clear_error(&all->members[i].failure);
    }
    g_free(all->members);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(storm, storm_clear)

static void *await_member(void *data)
{
    struct member *member = data;

    launch_await(&member->launch, &member->failure);
    g_atomic_int_set(&member->is_awaited, true);
    return NULL;
}

static bool start_member(storm *all, GStrv sharing)
{
    struct member *member = &all->members[all->count++];
    g_autofree char *name = g_strdup_printf("jvm-%d", all->count);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_addv(builder, (const char **)sharing);
    if (!application_is_server(all->app)) {
        member->saved_counters = g_build_filename(all->trial->trial_dir, name, NULL);
        g_autofree char *save = g_strconcat("-XX:PerfDataSaveFile=", member->saved_counters, NULL);
        g_strv_builder_add(builder, save);
    }
    g_auto(GStrv) options = g_strv_builder_end(builder);
    member->launch = launch_new(all->host, all->trial, all->app);
    if (!launch_application(&member->launch, name, all->trial->java, options, &member->failure))
        return false;
    member->waiter = g_thread_new(name, await_member, member);
    return true;
}

/* Of the JVMs that still run, or NaN if none does. */
static double sum_pss(const storm *all)
{
    double sum = NAN;

    for (int i = 0; i < all->count && all->members[i].launch.jvm; i++) {
        g_autofree char *folder = g_strdup_printf("/proc/%d", all->members[i].launch.jvm->pid);
        double bytes = fl_read_kernel_number(folder, "smaps_rollup", "Pss:") * 1024;
        if (bytes > 0)
            sum = isnan(sum) ? bytes : sum + bytes;
    }
    return sum;
}

/* Returns memory_pss. A program's has to be caught while it runs. */
static double await_all(const storm *all)
{
    bool is_server = application_is_server(all->app);
    double peak = NAN;

    for (int i = 0; i < all->count && all->members[i].waiter; i++) {
        while (!is_server && !g_atomic_int_get(&all->members[i].is_awaited)) {
            g_usleep(SAMPLE_USEC);
            peak = fmax(peak, sum_pss(all));
        }
        g_thread_join(all->members[i].waiter);
    }
    return is_server ? sum_pss(all) : peak;
}

struct classes {
    double shared;
    double loaded;
};

/* NaN unless every JVM's counters can be read. */
static struct classes count_classes(const storm *all)
{
    struct classes worst = {INFINITY, 0};

    for (int i = 0; i < all->count; i++) {
        const struct member *member = &all->members[i];
        g_autofree char *live = member->saved_counters ? NULL : fl_perf_locate(member->launch.jvm);
        g_autoptr(GString) counters = fl_perf_snapshot(live ? live : member->saved_counters);
        double shared = fl_perf_value(counters, "java.cls.sharedLoadedClasses");
        double loaded = shared + fl_perf_value(counters, "java.cls.loadedClasses");
        if (!(loaded > 0))
            return (struct classes){NAN, NAN};
        worst = (struct classes){fmin(worst.shared, shared), fmax(worst.loaded, loaded)};
    }
    return worst;
}

static bool check_sharing(const storm *all, double shared, GError **error)
{
    const struct fl_trial *trial = all->trial;
    bool is_off = config_has_archive(trial, "off");
    bool may_lose = config_is_stale(trial) || sharing_users_mode_is_auto(trial);

    if (isnan(shared))
        fl_note_on_arm(all->host, trial,
                       "the JVMs published no counters, so their classes were not counted.");
    else if (is_off ? shared > 0 : shared == 0 && !may_lose)
        return fl_fail(error,
                       "a JVM took %.0f classes from an archive, though params.archive is \"%s\"; "
                       "look for an agent in jvm_args, and for JVM options in container.env",
                       shared, ((const struct config *)trial->config)->archive);
    else if (!is_off && shared == 0)
        fl_note_on_arm(all->host, trial,
                       "the JVM dropped its archive and carried on, sharing no class at all.");
    else if (config_is_stale(trial))
        fl_note_on_arm(all->host, trial,
                       "the JVM missed the change and used its stale archive, so it may run "
                       "old code.");
    return true;
}

static bool record(const storm *all, double pss, GError **error)
{
    struct classes classes = count_classes(all);
    double seconds = 0;

    for (int i = 0; i < all->count; i++)
        seconds += all->members[i].launch.startup_seconds;
    all->host->number("startup_time", seconds / all->count);
    fl_record_if_known(all->host, "memory_pss", pss);
    fl_record_if_known(all->host, "classes_shared", classes.shared);
    fl_record_if_known(all->host, "classes_loaded", classes.loaded);
    return check_sharing(all, classes.shared, error);
}

static int count_refusals(const storm *all)
{
    int refusals = 0;

    for (int i = 0; i < all->count && all->members[i].launch.jvm; i++)
        refusals += sharing_was_refused(all->members[i].launch.jvm);
    return refusals;
}

/* The runner judges a JVM that ended, unless it ended because this plugin made it insist. */
static enum fl_status check_starts(const storm *all)
{
    int refusals = count_refusals(all);

    all->host->number("archive_refusals", refusals);
    if (refusals && !sharing_users_mode(all->trial)) {
        g_autofree char *option = sharing_mode_option(all->trial, "auto");
        return all->host->fail(FL_FAILED,
                               "the JVM cannot use its archive; to measure it without, add %s to "
                               "this arm's jvm_args",
                               option);
    }
    for (int i = 0; i < all->count; i++) {
        const struct member *member = &all->members[i];
        if (member->failure && member->launch.jvm && member->launch.jvm->has_ended)
            return FL_CUT_SHORT;
        if (member->failure)
            return all->host->fail(FL_FAILED, "JVM %d: %s", i + 1, member->failure->message);
    }
    return FL_OK;
}

static bool has_lost_a_server(const storm *all)
{
    for (int i = 0; i < all->count; i++)
        if (all->host->wait(all->members[i].launch.jvm, 0))
            return true;
    return false;
}

static void *stop_member(void *data)
{
    const struct member *member = data;

    member->launch.host->stop(member->launch.jvm, SIGTERM, STOP_GRACE_SECONDS);
    return NULL;
}

/* Together, since an exiting JVM waits a third of a second for its threads in native code. */
static void stop_all(const storm *all)
{
    for (int i = 0; i < all->count; i++)
        all->members[i].waiter = g_thread_new("stop", stop_member, &all->members[i]);
    for (int i = 0; i < all->count; i++)
        g_thread_join(all->members[i].waiter);
}

static enum fl_status conclude(const storm *all, double pss)
{
    bool is_server = application_is_server(all->app);
    g_autoptr(GError) error = NULL;
    bool is_sound =
        record(all, pss, &error) && (!is_server || launch_observe(&all->members[0].launch, &error));

    if (is_server && has_lost_a_server(all))
        return FL_CUT_SHORT;
    if (!is_sound)
        return all->host->fail(FL_FAILED, "%s", error->message);
    if (is_server)
        stop_all(all);
    return FL_OK;
}

enum fl_status storm_run(const struct fl_host *host, const struct fl_trial *trial,
                         const application *app)
{
    int64_t wanted = ((const struct config *)trial->config)->jvms;
    g_auto(storm) all = {host, trial, app, g_new0(struct member, wanted), 0};
    g_auto(GStrv) sharing =
        sharing_options(host, trial, config_is_stale(trial) ? SHARING_TRY : SHARING_INSIST);

    host->open_window();
    for (bool is_started = true; is_started && all.count < wanted;)
        is_started = start_member(&all, sharing);
    double pss = await_all(&all);
    host->close_window();
    enum fl_status status = check_starts(&all);
    return status == FL_OK ? conclude(&all, pss) : status;
}
