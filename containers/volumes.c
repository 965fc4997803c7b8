#include "containers/volumes.h"

#include "containers/mounts.h"
#include "lib/io.h"
#include "lib/rooted.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

struct view {
    const char *root;
    GArray *own_devices; /* The file systems on which nothing outlasts the trial. */
};

static void clear_volume(void *data)
{
    struct fl_volume *volume = data;

    g_free((char *)volume->source);
    g_free((char *)volume->target);
}

GArray *fl_volumes_new(void)
{
    GArray *volumes = g_array_new(false, false, sizeof(struct fl_volume));

    g_array_set_clear_func(volumes, clear_volume);
    return volumes;
}

void fl_volumes_add(GArray *volumes, struct fl_volume volume)
{
    volume.source = g_strdup(volume.source);
    volume.target = g_strdup(volume.target);
    volume.fd = -1;
    g_array_append_val(volumes, volume);
}

bool fl_volumes_open(GArray *volumes, GError **error)
{
    for (guint i = 0; volumes && i < volumes->len; i++) {
        struct fl_volume *volume = &g_array_index(volumes, struct fl_volume, i);
        volume->fd = volume->source ? open(volume->source, O_PATH | O_CLOEXEC) : -1;
        if (volume->source && volume->fd < 0)
            return fl_fail_errno(error, "cannot mount %s", volume->source);
    }
    return true;
}

static void adopt_device(const struct view *view, const char *folder)
{
    struct stat status;

    if (stat(folder, &status) == 0)
        g_array_append_val(view->own_devices, status.st_dev);
}

static bool is_own(const struct view *view, const char *folder, struct stat *ret_status)
{
    if (lstat(folder, ret_status) < 0)
        return false;
    for (guint i = 0; i < view->own_devices->len; i++)
        if (g_array_index(view->own_devices, dev_t, i) == ret_status->st_dev)
            return true;
    return false;
}

/* `path` is on the host, and has no link in it. */
static bool make_place(const struct view *view, const char *path, mode_t type, bool is_for_all,
                       GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    const char *inside = path + strlen(view->root);
    struct stat status;

    if (strrchr(inside, '/') != inside && !make_place(view, parent, S_IFDIR, is_for_all, error))
        return false;
    bool is_parent_own = is_own(view, parent, &status);
    if (is_for_all && is_parent_own && !(status.st_mode & S_IXOTH))
        chmod(parent, (status.st_mode & ALLPERMS) | S_IXGRP | S_IXOTH);
    if (lstat(path, &status) == 0)
        return S_ISDIR(status.st_mode) == S_ISDIR(type) ||
               fl_fail(error, "%s is %s folder there; choose another target", inside,
                       S_ISDIR(type) ? "no" : "a");
    if (!is_parent_own)
        return fl_fail(error, "%s is missing, and making it would change the host; create it first",
                       inside);
    return ((S_ISDIR(type) ? mkdir(path, 0755) : mknod(path, S_IFREG | 0644, 0)) == 0 &&
            chmod(path, 0755) == 0) ||
           fl_fail_errno(error, "cannot create %s", inside);
}

static char *find_place(const struct view *view, const char *path, mode_t type, bool is_for_all,
                        GError **error)
{
    g_autofree char *inside = fl_rooted_resolve(view->root, path);

    if (!inside || !inside[1]) {
        (void)fl_fail(error, "its links lead %s; choose another target",
                      inside ? "to the root folder" : "round in a circle");
        return NULL;
    }
    g_autofree char *place = g_strconcat(view->root, inside, NULL);
    return make_place(view, place, type, is_for_all, error) ? g_steal_pointer(&place) : NULL;
}

char *fl_volumes_make_folder(const char *root, const char *path, GError **error)
{
    g_autoptr(GArray) devices = g_array_new(false, false, sizeof(dev_t));
    struct view view = {root, devices};

    adopt_device(&view, root);
    return find_place(&view, path, S_IFDIR, false, error);
}

/* From here on, the volume's descriptor leads to its new mount. */
static bool attach(const struct view *view, struct fl_volume *volume, GError **error)
{
    struct stat status = {.st_mode = S_IFDIR};

    if (volume->source && fstat(volume->fd, &status) < 0)
        return fl_fail_errno(error, "cannot inspect %s", volume->source);
    g_autofree char *place =
        find_place(view, volume->target, status.st_mode, volume->is_for_all, error);
    g_autofree char *source = fl_path_of_fd(volume->fd);
    g_autofree char *size =
        volume->size_bytes ? g_strdup_printf("size=%" PRId64, volume->size_bytes) : NULL;

    if (!place)
        return false;
    if ((volume->source ? mount(source, place, NULL, MS_BIND, NULL)
                        : mount("tmpfs", place, "tmpfs", 0, size)) < 0)
        return fl_fail_errno(error, "the kernel refuses");
    if (!volume->source || volume->is_scratch)
        adopt_device(view, place);
    fl_close(&volume->fd);
    volume->fd = open(place, O_PATH | O_CLOEXEC);
    return true;
}

/* Root in a container may make device nodes, so no mount may let one be opened. */
static bool seal(struct fl_volume *volume, GError **error)
{
    fl_auto_close int fd = volume->fd;
    g_autofree char *mount_point = fl_path_of_fd(fd);

    volume->fd = -1;
    return fl_mounts_restrict(mount_point, MS_NODEV | MS_NOSUID |
                                               (volume->is_read_only ? MS_RDONLY : 0) |
                                               (volume->is_noexec ? MS_NOEXEC : 0)) ||
           fl_fail_errno(error, "cannot restrict the mount at %s", volume->target);
}

bool fl_volumes_mount(GArray *volumes, const char *root, const char *private_folder, GError **error)
{
    g_autoptr(GArray) devices = g_array_new(false, false, sizeof(dev_t));
    struct view view = {root, devices};

    if (!volumes)
        return true;
    adopt_device(&view, private_folder);
    for (guint i = 0; i < volumes->len; i++) {
        struct fl_volume *volume = &g_array_index(volumes, struct fl_volume, i);
        if (!attach(&view, volume, error))
            return fl_fail_prefix(error, "cannot mount at %s: ", volume->target);
    }
    /* Last, as a read-only one may have had to take the mount point of another. */
    for (guint i = 0; i < volumes->len; i++)
        if (!seal(&g_array_index(volumes, struct fl_volume, i), error))
            return false;
    return true;
}
