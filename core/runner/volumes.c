#include "core/runner/volumes.h"

#include "containers/volumes.h"
#include "lib/rooted.h"
#include "lib/text.h"

static void show(GArray *volumes, const char *path, bool is_for_all)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        fl_volumes_add(volumes, (struct fl_volume){path, path, .is_read_only = true,
                                                   .is_for_all = is_for_all});
}

static void share(GArray *volumes, const char *folder)
{
    if (folder)
        fl_volumes_add(volumes,
                       (struct fl_volume){folder, folder, .is_scratch = true, .is_for_all = true});
}

/* A plugin that brings its own workload names that as it lies on the host. */
static void show_plugin(GArray *volumes, const fl_plugin_info *plugin)
{
    g_autofree char *folder = g_path_get_dirname(plugin->path);

    show(volumes, folder, true);
    FL_JSON_EACH (need, fl_json_get(plugin->description, "needs"))
        if (fl_streq(fl_json_string(need, "kind"), "file") &&
            g_path_is_absolute(fl_json_string(need, "name")))
            show(volumes, fl_json_string(need, "name"), true);
}

static char *place_of(const void *mount_slot, const char *root)
{
    return fl_rooted_resolve(root, fl_json_string(*(cJSON *const *)mount_slot, "target"));
}

/* A folder comes before what is mounted in it, also if a link such as /var/run leads there. */
static int by_place(const void *left, const void *right, void *root)
{
    g_autofree char *one = place_of(left, root);
    g_autofree char *other = place_of(right, root);

    return g_strcmp0(one, other);
}

static bool add_scenarios(GArray *volumes, const struct fl_trial_state *trial,
                          const struct fl_interior *interior, GError **error)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    FL_JSON_EACH (mount, fl_json_get(interior->container, "mounts"))
        g_ptr_array_add(sorted, mount);
    g_ptr_array_sort_with_data(sorted, by_place, interior->image ? interior->image->folder : "");
    for (guint i = 0; i < sorted->len; i++) {
        const cJSON *mount = sorted->pdata[i];
        bool is_on_disk = fl_streq(fl_json_string(mount, "type"), "disk");
        g_autofree char *name = g_strdup_printf("mount-%u-%u", trial->programs->len, i);
        g_autofree char *folder =
            is_on_disk ? fl_scratch_make_work_folder(trial->site.disk, name, trial->arm, error)
                       : NULL;
        if (is_on_disk && !folder)
            return false;
        fl_volumes_add(volumes, (struct fl_volume){
                                    .source = folder ? folder : fl_json_string(mount, "source"),
                                    .target = fl_json_string(mount, "target"),
                                    .size_bytes = (int64_t)fl_json_number(mount, "size", 0),
                                    .is_read_only = fl_json_flag(mount, "ro"),
                                    .is_noexec = fl_json_flag(mount, "noexec"),
                                    .is_scratch = is_on_disk,
                                });
    }
    return true;
}

GArray *fl_trial_volumes(const struct fl_trial_state *trial, const struct fl_program_order *order,
                         GError **error)
{
    g_autoptr(GArray) volumes = fl_volumes_new();
    const fl_image *image = order->interior ? order->interior->image : NULL;

    /* It shares the host's network, and so its names. */
    if (image) {
        show(volumes, "/etc/hosts", false);
        show(volumes, "/etc/resolv.conf", false);
    }
    if (order->interior && !add_scenarios(volumes, trial, order->interior, error))
        return NULL;
    /* On the host's root, a mount of the scenario's may have covered these. */
    if (order->role == FL_ROLE_WORKLOAD && (image || volumes->len)) {
        share(volumes, trial->setup.arm_dir);
        share(volumes, trial->site.scratch.work);
        share(volumes, trial->site.disk_dir);
    }
    if (order->role == FL_ROLE_WORKLOAD && image)
        show_plugin(volumes, trial->setup.plan->scenario->plugin);
    for (char **pair = order->mounts; pair && pair[0] && pair[1]; pair += 2)
        fl_volumes_add(volumes, (struct fl_volume){pair[0], .target = pair[1]});
    return g_steal_pointer(&volumes);
}
