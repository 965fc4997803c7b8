#include "plugins/zip-open/application.h"

#include "plugins/kit/copy.h"

#include <sys/stat.h>

/* Tomcat runs as the workload's user, who must be able to read these whatever our umask. */
static char *make_folder(const char *parent, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(parent, name, NULL);

    if (mkdir(path, 0755) == 0 && chmod(path, 0755) == 0)
        return g_steal_pointer(&path);
    fl_error_set_errno(error, "cannot create %s", path);
    return NULL;
}

static bool copy(const struct fl_trial *trial, const char *source, const char *folder,
                 const char *name, GError **error)
{
    g_autofree char *from = g_canonicalize_filename(source, trial->plugin_dir);
    g_autofree char *to = g_build_filename(folder, name, NULL);

    return fl_copy_file(from, to, error) ||
           fl_fail_prefix(error, "lower params.jars, or raise container.disk.size; ");
}

static bool copy_jars(const struct fl_trial *trial, const char *folder, int count, GError **error)
{
    for (int i = 1; i < count; i++) {
        g_autofree char *name = g_strdup_printf("library-%03d.jar", i);
        if (!copy(trial, LIBRARY_JAR, folder, name, error))
            return false;
    }
    return copy(trial, APPLICATION_JAR, folder, "app.jar", error);
}

bool application_install(application *app, const struct fl_trial *trial, int jar_count,
                         bool is_flat, GError **error)
{
    /* Tomcat warns if its own lib folder is missing. */
    g_autofree char *lib = make_folder(trial->trial_dir, "lib", error);
    g_autofree char *conf = lib ? make_folder(trial->trial_dir, "conf", error) : NULL;

    if (!conf || !copy(trial, SERVER_XML, conf, "server.xml", error))
        return false;
    app->folder = make_folder(trial->disk_dir ? trial->disk_dir : trial->trial_dir, "app", error);
    g_autofree char *web_inf = app->folder ? make_folder(app->folder, "WEB-INF", error) : NULL;
    if (!web_inf || !copy(trial, WEB_XML, web_inf, "web.xml", error))
        return false;
    app->jar_folder = make_folder(web_inf, is_flat ? "flat" : "lib", error);
    return app->jar_folder && copy_jars(trial, app->jar_folder, jar_count, error);
}

void application_clear(application *app)
{
    g_free(app->folder);
    g_free(app->jar_folder);
}
