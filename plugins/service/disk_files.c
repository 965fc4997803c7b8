#include "plugins/service/disk_files.h"

#include "lib/rooted.h"
#include "plugins/service/helper.h"

#include <stdlib.h>

/* As the service's user, so that the copies are as open to it as the originals. */
static bool run_helper(const struct fl_host *host, const char *const *argv, GError **error)
{
    const struct fl_process *helper =
        host->start(&(struct fl_command){"files", argv, .flags = FL_COMMAND_OUTSIDE});

    if (!helper)
        return fl_fail(error, "cannot start %s", argv[0]);
    host->wait(helper, -1);
    return helper_check_exit(helper, argv[0], error);
}

static bool install(const struct fl_host *host, const char *path, const char *copy,
                    GStrvBuilder *mounts, GError **error)
{
    g_autofree char *original = realpath(path, NULL);

    if (!original)
        return fl_fail_errno(error, "params.files names %s, which cannot be found", path);
    g_strv_builder_add_many(mounts, copy, original, NULL);
    return run_helper(
               host,
               (const char *[]){"cp", "-RL", "--preserve=mode,timestamps", original, copy, NULL},
               error) ||
           fl_fail_prefix(error,
                          "cannot put %s on the scratch disk; check container.disk.size, "
                          "and that the service's user can read it. ",
                          path);
}

/* Only root can read an image. Its links stay links, as they lead elsewhere on the host. */
static bool install_from_image(const struct fl_trial *trial, const char *path, const char *copy,
                               GStrvBuilder *mounts, GError **error)
{
    g_autofree char *original = fl_rooted_locate(trial->image_dir, path);
    const char *argv[] = {"cp", "-a", original, copy, NULL};
    g_autofree char *complaint = NULL;
    int status;

    if (!g_file_test(original, G_FILE_TEST_EXISTS))
        return fl_fail(error,
                       "params.files names %s, which is not in the image; give its whole "
                       "path there",
                       path);
    g_strv_builder_add_many(mounts, copy, path, NULL);
    return g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                        &complaint, &status, error) &&
           (status == 0 ||
            fl_fail(error, "cannot put %s on the scratch disk; check container.disk.size. %.300s",
                    path, complaint));
}

char *disk_files_folder(const struct fl_trial *trial)
{
    return g_build_filename(trial->disk_dir, "service-files", NULL);
}

GStrv disk_files_install(const struct fl_host *host, const struct fl_trial *trial, GError **error)
{
    const char *const *files = ((const struct config *)trial->config)->files;
    g_autoptr(GStrvBuilder) mounts = g_strv_builder_new();

    if (!files || !files[0])
        return g_strv_builder_end(mounts);
    g_autofree char *folder = disk_files_folder(trial);
    if (!run_helper(host, (const char *[]){"mkdir", folder, NULL}, error))
        return NULL;
    for (int i = 0; files[i]; i++) {
        g_autofree char *copy = g_strdup_printf("%s/%d", folder, i);
        if (trial->image_dir ? !install_from_image(trial, files[i], copy, mounts, error)
                             : !install(host, files[i], copy, mounts, error))
            return NULL;
    }
    return g_strv_builder_end(mounts);
}
