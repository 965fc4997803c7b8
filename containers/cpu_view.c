#include "containers/cpu_view.h"

#include "containers/mounts.h"
#include "lib/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const lists[] = {"online", "possible", "present", NULL};

static bool add_file(const char *path, const char *text)
{
    fl_auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);

    return fd >= 0 && fchmod(fd, 0444) == 0 && fl_write_all(fd, text, strlen(text));
}

static bool add_folder(const char *path)
{
    return mkdir(path, 0755) == 0 ? chmod(path, 0755) == 0 : errno == EEXIST;
}

static bool carry_over(const char *source, const char *folder, const char *list)
{
    const char *name = strrchr(source, '/') + 1;
    g_autofree char *target = g_build_filename(folder, name, NULL);

    if (g_strv_contains(lists, name))
        return add_file(target, list);
    return (g_file_test(source, G_FILE_TEST_IS_DIR) ? add_folder(target) : add_file(target, "")) &&
           mount(source, target, NULL, MS_BIND | MS_REC, NULL) == 0;
}

/* glibc before 2.36 counts the folders, and JDK 8 sees no CPU beyond that count. */
bool fl_cpu_view_mount(const char *root, int count, GError **error)
{
    g_autofree char *folder = g_strconcat(root, "/sys/devices/system/cpu", NULL);
    g_autofree char *list = g_strdup_printf("0-%d\n", count - 1);
    fl_auto_close int real_fd = open(folder, O_PATH | O_CLOEXEC);
    g_autofree char *real = fl_path_of_fd(real_fd);
    g_autoptr(GPtrArray) sources = fl_list_folder(real, "");
    bool is_built = mount("faultlab", folder, "tmpfs", 0, "mode=755") == 0;

    for (guint i = 0; is_built && i < sources->len; i++)
        is_built = carry_over(sources->pdata[i], folder, list);
    for (int cpu = 0; is_built && cpu < count; cpu++) {
        g_autofree char *path = g_strdup_printf("%s/cpu%d", folder, cpu);
        is_built = add_folder(path);
    }
    return (is_built && fl_mounts_restrict(folder, MS_RDONLY | MS_NODEV)) ||
           fl_fail_errno(error, "cannot simulate the node's CPUs in %s", folder);
}
