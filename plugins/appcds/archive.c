#include "plugins/appcds/archive.h"

#include "plugins/appcds/census.h"
#include "plugins/appcds/launch.h"
#include "plugins/appcds/sharing.h"
#include "plugins/kit/notes.h"

#include <signal.h>
#include <unistd.h>

/* A JVM records for an AOT cache as it exits. */
static const double STOP_GRACE_SECONDS = 60;

/* Any application has a few classes that cannot be archived. */
static const double MISSED_SHARE_TO_NOTE = 0.05;

struct build {
    const struct fl_host *host;
    const struct fl_trial *trial;
    const application *app;
    const char *java;
    char *log_without; /* These two are NULL on a JDK without -Xlog. */
    char *log_with;
};

static GStrv options_with_log(const struct build *build, enum sharing_step step, const char *log)
{
    g_auto(GStrv) sharing = sharing_options(build->host, build->trial, step);
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_autofree char *log_option = log ? census_log_option(log) : NULL;

    g_strv_builder_addv(options, (const char **)sharing);
    if (log_option)
        g_strv_builder_add(options, log_option);
    return g_strv_builder_end(options);
}

static bool run_application(const struct build *build, const char *name, enum sharing_step step,
                            const char *log, GError **error)
{
    g_auto(GStrv) options = options_with_log(build, step, log);
    g_auto(launch) one = launch_new(build->host, build->trial, build->app);

    if (!launch_application(&one, name, build->java, options, error))
        return false;
    if (launch_await(&one, error)) {
        if (application_is_server(build->app))
            build->host->stop(one.jvm, SIGTERM, STOP_GRACE_SECONDS);
        return true;
    }
    /* Ended like this, it is the one whose output the report quotes. */
    build->host->signal(one.jvm, SIGKILL);
    build->host->wait(one.jvm, -1);
    if (sharing_was_refused(one.jvm))
        return fl_fail_prefix(
            error,
            "the JVM refuses the archive that it has just made, so check jvm_args for agents: ");
    return fl_fail_prefix(error, step == SHARING_LIST ? "listing the classes: "
                                                      : "trying the archive out: ");
}

static bool dump(const struct build *build, guint entries, GError **error)
{
    g_auto(GStrv) options = sharing_options(build->host, build->trial, SHARING_DUMP);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *archive = sharing_archive_path(build->trial);
    g_auto(launch) one = launch_new(build->host, build->trial, build->app);

    g_strv_builder_add(builder, build->java);
    g_strv_builder_addv(builder, (const char **)options);
    application_add_class_path(build->app, entries, builder);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    if (!launch_command(&one, "dump", argv, error))
        return false;
    build->host->wait(one.jvm, -1);
    return (one.jvm->exit_code == 0 && access(archive, F_OK) == 0) ||
           fl_fail(error,
                   "the JVM dumped no archive, and exited with status %d; see its output, and "
                   "look for an agent in jvm_args or a tight memory_limit",
                   one.jvm->exit_code);
}

static bool has_folder(const application *app)
{
    return application_archivable_entries(app) < app->class_path->len;
}

/* A JVM may run with more entries than it dumped with, but an AOT cache records them all. */
static bool check_folders(const struct build *build, GError **error)
{
    if (!has_folder(build->app))
        return true;
    const char *folder = build->app->class_path->pdata[application_archivable_entries(build->app)];
    if (config_has_archive(build->trial, "aot"))
        return fl_fail(error,
                       "a JVM makes no AOT cache with the folder %s on its class path; pack it "
                       "into a jar, or set params.archive to \"appcds\"",
                       folder);
    g_autofree char *note = g_strdup_printf(
        "CDS archives only jars, so it leaves out the folder %s and all that follows it on the "
        "class path. Pack the folder into a jar, or move it to the end.",
        folder);
    build->host->note(note);
    return true;
}

/* The sources are URLs, and JDK 11 and 17 fail to match an escaped one to its jar. */
static const char *advise(const census *classes)
{
    if (strchr(classes->missed_sources, '%'))
        return "Some JDKs share no class from a path that needs escaping in a URL, as a space "
               "does; move the jars to a plainer one.";
    return "CDS does little or nothing for folders, custom class loaders, nested or signed jars, "
           "old class files, and classes that an agent rewrites.";
}

static bool check_coverage(const struct build *build, GError **error)
{
    g_auto(census) classes = {0};

    if (!census_take(&classes, build->log_without, build->log_with, error))
        return false;
    guint all = classes.served + classes.missed;
    if (classes.missed <= MISSED_SHARE_TO_NOTE * all)
        return true;
    const char *advice = advise(&classes);
    if (!classes.served && !has_folder(build->app) && !sharing_users_mode_is_auto(build->trial))
        return fl_fail(error,
                       "the archive serves none of the application's %u classes, which still load "
                       "from %s. %s",
                       all, classes.missed_sources, advice);
    fl_note_on_arm(
        build->host, build->trial,
        "the archive serves %u of the application's %u classes. The rest still load from %s. %s",
        classes.served, all, classes.missed_sources, advice);
    return true;
}

bool archive_build(const struct fl_host *host, const struct fl_trial *trial, const application *app,
                   const char *java, GError **error)
{
    bool can_log = host->jdk_supports("-Xlog:disable");
    g_autofree char *without = can_log ? g_build_filename(trial->trial_dir, "without", NULL) : NULL;
    g_autofree char *with = can_log ? g_build_filename(trial->trial_dir, "with", NULL) : NULL;
    struct build build = {host, trial, app, java, without, with};

    return check_folders(&build, error) &&
           run_application(&build, "list", SHARING_LIST, without, error) &&
           dump(&build, application_archivable_entries(app), error) &&
           run_application(&build, "rehearsal", SHARING_INSIST, with, error) &&
           (!can_log || check_coverage(&build, error));
}

bool archive_provide_default(const struct fl_host *host, const struct fl_trial *trial,
                             GError **error)
{
    if (host->jdk_supports("-Xshare:on"))
        return true;
    host->simulated("default_archive",
                    "This JDK ships without a default CDS archive, so faultlab dumped one from the "
                    "JDK's own list of classes. As installed, it shares nothing.");
    return dump(&(struct build){host, trial, &(application){0}, trial->java, NULL, NULL}, 0, error);
}
