#include "core/host/catalog.h"

#include "core/host/describe.h"
#include "core/host/trust.h"
#include "lib/io.h"
#include "lib/text.h"

#define SUFFIX ".so"

struct fl_catalog {
    GPtrArray *plugins;
};

static void plugin_info_free(void *data)
{
    fl_plugin_info *plugin = data;

    g_free(plugin->name);
    g_free(plugin->path);
    g_free(plugin->problem);
    cJSON_Delete(plugin->description);
    g_free(plugin);
}

static fl_plugin_info *find(const fl_catalog *catalog, const char *name)
{
    for (guint i = 0; i < catalog->plugins->len; i++) {
        fl_plugin_info *plugin = catalog->plugins->pdata[i];
        if (fl_streq(plugin->name, name))
            return plugin;
    }
    return NULL;
}

static void add_file(fl_catalog *catalog, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    name[strlen(name) - strlen(SUFFIX)] = '\0';
    if (!fl_is_name(name) || find(catalog, name))
        return;
    fl_plugin_info *plugin = g_new0(fl_plugin_info, 1);
    plugin->name = g_steal_pointer(&name);
    plugin->path = g_strdup(path);
    g_ptr_array_add(catalog->plugins, plugin);
}

fl_catalog *fl_catalog_new(const char *const *folders)
{
    fl_catalog *catalog = g_new0(fl_catalog, 1);

    catalog->plugins = g_ptr_array_new_with_free_func(plugin_info_free);
    for (; *folders; folders++) {
        g_autoptr(GPtrArray) paths = fl_list_folder(*folders, SUFFIX);
        for (guint i = 0; i < paths->len; i++)
            add_file(catalog, paths->pdata[i]);
    }
    return catalog;
}

void fl_catalog_free(fl_catalog *catalog)
{
    if (catalog)
        g_ptr_array_unref(catalog->plugins);
    g_free(catalog);
}

GPtrArray *fl_catalog_names(const fl_catalog *catalog)
{
    GPtrArray *names = g_ptr_array_new();

    for (guint i = 0; i < catalog->plugins->len; i++)
        g_ptr_array_add(names, ((fl_plugin_info *)catalog->plugins->pdata[i])->name);
    return names;
}

static bool inspect(fl_plugin_info *plugin, GError **error)
{
    g_autofree char *listed_in = g_path_get_dirname(plugin->path);
    g_autofree char *folder = realpath(listed_in, NULL);
    char *path = folder ? realpath(plugin->path, NULL) : NULL;

    if (!path)
        return fl_fail_errno(error, "cannot follow its path");
    /* From here on only the real path is used, so a link cannot be swapped after the check. */
    g_free(plugin->path);
    plugin->path = path;
    if (fl_trust_check(path, error) && fl_trust_check(folder, error))
        plugin->description = fl_describe_plugin(path, plugin->name, error);
    return plugin->description != NULL;
}

const fl_plugin_info *fl_catalog_get(fl_catalog *catalog, const char *name)
{
    fl_plugin_info *plugin = find(catalog, name);
    g_autoptr(GError) error = NULL;

    if (plugin && !plugin->description && !plugin->problem && !inspect(plugin, &error))
        plugin->problem =
            g_strdup_printf("the plugin %s does not load: %s", plugin->path, error->message);
    return plugin;
}
