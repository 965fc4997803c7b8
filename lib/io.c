#include "lib/io.h"

#include "lib/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

void fl_close(int *fd)
{
    int saved = errno;

    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = saved;
}

static bool has_more_than(int fd, size_t bytes)
{
    struct stat status;

    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size - lseek(fd, 0, SEEK_CUR) > (off_t)bytes;
}

GString *fl_read_all(int fd, const char *name, size_t limit_bytes, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char buffer[16384];
    bool is_too_long = false;

    while (!is_too_long && text->len <= limit_bytes) {
        ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof buffer));
        if (count == 0)
            return g_steal_pointer(&text);
        if (count < 0) {
            fl_error_set_errno(error, "cannot read %s", name);
            return NULL;
        }
        g_string_append_len(text, buffer, count);
        /* Only after a full first read, which spares the many small files a look. */
        if (text->len == sizeof buffer)
            is_too_long = has_more_than(fd, limit_bytes - text->len);
    }
    (void)fl_fail(error, "%s: the file is over the limit of %zu MiB; make it smaller", name,
                  limit_bytes / FL_MIB);
    return NULL;
}

int fl_open_regular(const char *path, GError **error)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

    if (fd < 0) {
        fl_error_set_errno(error, "cannot open %s", path);
    } else if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode)) {
        (void)fl_fail(error, "%s is not a regular file", path);
        fl_close(&fd);
    }
    return fd;
}

GString *fl_read_regular(const char *path, size_t limit_bytes, GError **error)
{
    fl_auto_close int fd = fl_open_regular(path, error);

    return fd < 0 ? NULL : fl_read_all(fd, path, limit_bytes, error);
}

bool fl_is_deleted(int fd)
{
    struct stat status;

    return fstat(fd, &status) == 0 && status.st_nlink == 0;
}

char *fl_path_of_fd(int fd)
{
    return g_strdup_printf("/proc/self/fd/%d", fd);
}

bool fl_write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

char *fl_read_kernel_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    fl_auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
    GString *text = fd < 0 ? NULL : fl_read_all(fd, path, 64 * FL_MIB, NULL);

    return text ? g_strstrip(g_string_free(text, false)) : NULL;
}

double fl_read_kernel_number(const char *folder, const char *name, const char *label)
{
    g_autofree char *text = fl_read_kernel_file(folder, name);

    return text ? fl_number_after(text, label) : NAN;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

const char *fl_path_beneath(const char *path, const char *root)
{
    size_t length = fl_streq(root, "/") ? 0 : strlen(root);

    return strncmp(path, root, length) == 0 && (path[length] == '/' || !path[length])
               ? path + length
               : NULL;
}

GPtrArray *fl_list_folder(const char *folder, const char *suffix)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (name[0] != '.' && g_str_has_suffix(lower, suffix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

double fl_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

int fl_millis_until(double deadline)
{
    return (int)fmin(fmax(ceil((deadline - fl_now()) * 1000), 0), G_MAXINT);
}

bool fl_wait_readable(int fd, double deadline)
{
    struct pollfd watched = {.fd = fd, .events = POLLIN};

    return TEMP_FAILURE_RETRY(poll(&watched, 1, fl_millis_until(deadline))) > 0;
}
