/* Writing, reading and deleting the files in a result folder. */
#include "reports/files.h"
#include "containers/ownership.h"
#include "core/store/ledger.h"
#include "core/store/store.h"
#include "lib/io.h"
#include "lib/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int create_owned(int folder_fd, const char *name)
{
    int fd = openat(folder_fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (fd >= 0)
        fl_user_give(fl_user_invoking(), fd);
    return fd;
}

/* A workload can write here too, so root follows no link. Returns -1 and sets errno on failure. */
static int open_parent(const fl_store *store, const char *relative_path, bool creates)
{
    g_auto(GStrv) names = g_strsplit(relative_path, "/", -1);
    int fd = fcntl(store->lock_fd, F_DUPFD_CLOEXEC, 0);

    for (char **name = names; fd >= 0 && *name && name[1]; name++) {
        fl_auto_close int parent = fd;
        if (fl_streq(*name, "..")) {
            errno = EACCES;
            return -1;
        }
        bool is_new = creates && mkdirat(parent, *name, 0777) == 0;
        fd = openat(parent, *name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (is_new && fd >= 0)
            fl_user_give(fl_user_invoking(), fd);
    }
    return fd;
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

static bool announce(const fl_store *store, const char *relative_path)
{
    return !store->has_ledger || fl_ledger_add(store->lock_fd, relative_path);
}

int fl_store_create_file(const fl_store *store, const char *relative_path, GError **error)
{
    fl_auto_close int parent =
        announce(store, relative_path) ? open_parent(store, relative_path, true) : -1;
    int fd = parent < 0 ? -1 : create_owned(parent, last_name(relative_path));

    if (fd < 0)
        fl_error_set_errno(error, "cannot create %s/%s", store->folder, relative_path);
    return fd;
}

int fl_store_open_file(const fl_store *store, const char *relative_path)
{
    fl_auto_close int parent = open_parent(store, relative_path, false);

    return openat(parent, last_name(relative_path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

void fl_store_remove_file(const fl_store *store, const char *relative_path)
{
    fl_auto_close int parent = open_parent(store, relative_path, false);

    unlinkat(parent, last_name(relative_path), 0);
}

/* A link or a folder that has taken its name is not what we wrote. */
static bool delete_file(const fl_store *store, const char *relative_path, GError **error)
{
    fl_auto_close int parent = open_parent(store, relative_path, false);
    const char *name = last_name(relative_path);
    struct stat status;
    bool is_found = parent >= 0 && fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0;

    if (is_found ? !S_ISREG(status.st_mode) || unlinkat(parent, name, 0) == 0
                 : errno == ENOENT || errno == ENOTDIR || strstr(relative_path, "../"))
        return true;
    return fl_fail_errno(error, "cannot delete %s/%s", store->folder, relative_path);
}

static void delete_empty_parents(const fl_store *store, const char *relative_path)
{
    g_autofree char *path = g_strdup(relative_path);

    for (char *slash; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        fl_auto_close int parent = open_parent(store, path, false);
        unlinkat(parent, last_name(path), AT_REMOVEDIR);
    }
}

bool fl_store_delete(const fl_store *store, GError **error)
{
    g_autoptr(GPtrArray) paths = fl_ledger_list_files(store->lock_fd);
    bool are_gone = true;

    for (guint i = 0; i < paths->len; i++) {
        are_gone &= delete_file(store, paths->pdata[i], are_gone ? error : NULL);
        delete_empty_parents(store, paths->pdata[i]);
    }
    /* The ledger goes last, so that a later attempt can finish the job. */
    return are_gone && delete_file(store, FL_LEDGER_FILE, error) &&
           (rmdir(store->folder) == 0 || errno == ENOTEMPTY || errno == EEXIST ||
            fl_fail_errno(error, "cannot delete %s", store->folder));
}

/*
 * A reader, such as node_exporter, sees the old file or the new, and never a part. Only the result
 * has to outlast a power cut, as the reports can be rebuilt from it.
 */
static bool replace_file(const fl_store *store, const char *name, const char *text, bool is_result,
                         GError **error)
{
    const char *temporary = last_name(store->temporary_file);
    bool is_announced = announce(store, temporary) && announce(store, name);
    fl_auto_close int fd = is_announced ? create_owned(store->lock_fd, temporary) : -1;

    if (fd >= 0 && fl_write_all(fd, text, strlen(text)) &&
        (!is_result || (fl_write_all(fd, "\n", 1) && fdatasync(fd) == 0)) &&
        renameat(store->lock_fd, temporary, store->lock_fd, name) == 0)
        return true;
    fl_error_set_errno(error, "cannot write %s/%s", store->folder, name);
    unlinkat(store->lock_fd, temporary, 0);
    return false;
}

bool fl_store_save(fl_store *store, const cJSON *result, GError **error)
{
    double started = fl_now();
    g_autofree char *text = cJSON_Print(result);

    if (!replace_file(store, "result.json", text, true, error))
        return false;
    store->next_save = started + 100 * (fl_now() - started);
    return true;
}

static int open_for_report(const void *store, const char *relative_path)
{
    return fl_store_open_file(store, relative_path);
}

bool fl_store_save_reports(const fl_store *store, const cJSON *result, GError **error)
{
    struct fl_report_source source = {result, open_for_report, store};

    for (const struct fl_report_file *file = fl_report_files; file->name; file++) {
        g_autoptr(GString) text = g_string_new(NULL);
        file->render(text, &source);
        if (!replace_file(store, file->name, text->str, false, error))
            return false;
    }
    return true;
}

bool fl_store_is_save_due(const fl_store *store)
{
    return fl_now() >= store->next_save;
}
