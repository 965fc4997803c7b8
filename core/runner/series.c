#include "core/runner/series.h"

#include "core/runner/guards.h"
#include "lib/io.h"

#include <math.h>
#include <stdio.h>

enum {
    SERIES_MAX = 200
};

static void close_series(void *fd)
{
    fl_close(fd);
    g_free(fd);
}

GHashTable *fl_series_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_series);
}

static const int *open_series(struct fl_trial_state *trial, const char *name, GError **error)
{
    const int *known = g_hash_table_lookup(trial->series, name);

    if (known)
        return known;
    g_autofree char *file_name = g_strconcat(name, ".csv", NULL);
    g_autofree char *path = NULL;
    int fd = fl_trial_create_file(trial, file_name, &path, error);
    if (fd < 0)
        return NULL;
    dprintf(fd, "time,value\n");
    fl_json_put_text(fl_json_get(trial->record, "series"), name, path);
    g_hash_table_insert(trial->series, g_strdup(name), g_memdup2(&fd, sizeof fd));
    return g_hash_table_lookup(trial->series, name);
}

bool fl_series_add(struct fl_trial_state *trial, const char *name, double time, double value,
                   GError **error)
{
    const int *fd = open_series(trial, name, error);

    fl_guards_see(trial, name, value);
    if (!fd)
        return false;
    int written = dprintf(*fd, "%.6f,%.15g\n", time, value);
    if (written < 0)
        return fl_fail_errno(error, "cannot store the series \"%s\"", name);
    trial->series_bytes += (size_t)written;
    return true;
}

bool fl_series_add_plugins(struct fl_trial_state *trial, const char *name, double time,
                           double value, GError **error)
{
    if (!g_hash_table_contains(trial->series, name) && ++trial->plugin_series > SERIES_MAX)
        return fl_fail(error, "the plugin is over the limit of %d series", SERIES_MAX);
    if (!isfinite(value))
        return fl_fail(error, "a point of the series \"%s\" is not a finite number", name);
    if (trial->series_bytes > 64 * FL_MIB)
        return fl_fail(error, "the plugin's series are over the limit of 64 MiB a trial");
    return fl_series_add(trial, name, time, value, error);
}
