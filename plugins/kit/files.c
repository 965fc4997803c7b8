#include "plugins/kit/files.h"

#include "lib/io.h"
#include "plugins/kit/processes.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

double fl_files_count_open(const struct fl_process *process, const char *folder)
{
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *prefix = g_strconcat(real_folder ? real_folder : folder, "/", NULL);
    g_autoptr(GPtrArray) targets = fl_process_list_open(process->pid);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < targets->len; i++)
        if (g_str_has_prefix(targets->pdata[i], prefix))
            g_hash_table_add(files, targets->pdata[i]);
    return targets->len ? (double)g_hash_table_size(files) : NAN;
}

/* Links are not followed, and what vanishes meanwhile is passed over. */
static void add_files(GPtrArray *files, const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    struct stat status;

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (lstat(path, &status) < 0)
            continue;
        if (S_ISDIR(status.st_mode))
            add_files(files, path);
        else if (S_ISREG(status.st_mode))
            g_ptr_array_add(files, g_steal_pointer(&path));
    }
}

static GPtrArray *list_files(const char *folder)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);

    add_files(files, folder);
    return files;
}

/* The kernel drops only clean pages. */
bool fl_files_evict(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = list_files(folder);

    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        fl_auto_close int fd = fl_open_regular(path, NULL);
        if ((fdatasync(fd) < 0 || posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED) != 0) &&
            access(path, F_OK) == 0)
            return fl_fail(error, "cannot evict %s", path);
    }
    return true;
}

static bool count_pages(const char *path, size_t *all, size_t *cached)
{
    fl_auto_close int fd = fl_open_regular(path, NULL);
    off_t size = lseek(fd, 0, SEEK_END);

    if (size <= 0)
        return size == 0 || access(path, F_OK) < 0;
    size_t pages = ((size_t)size - 1) / (size_t)getpagesize() + 1;
    g_autofree unsigned char *states = g_malloc(pages);
    void *mapping = mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED)
        return false;
    bool is_known = mincore(mapping, (size_t)size, states) == 0;
    munmap(mapping, (size_t)size);
    for (size_t i = 0; is_known && i < pages; i++)
        *cached += states[i] & 1;
    *all += pages;
    return is_known;
}

double fl_files_cached_share(const char *folder)
{
    g_autoptr(GPtrArray) paths = list_files(folder);
    size_t all = 0;
    size_t cached = 0;

    for (guint i = 0; i < paths->len; i++)
        if (!count_pages(paths->pdata[i], &all, &cached))
            return NAN;
    return all ? (double)cached / (double)all : NAN;
}
