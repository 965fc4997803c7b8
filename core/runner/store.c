#include "core/runner/store.h"

#include "core/runner/ledger.h"
#include "lib/io.h"
#include "lib/text.h"
#include "lib/user.h"
#include "reports/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_PARENT "faultlab-results"

bool fl_store_make_folders(const char *path)
{
    if (mkdir(path, 0777) == 0) {
        fl_user_give_path(fl_user_invoking(), path);
        return true;
    }
    if (errno != ENOENT)
        return errno == EEXIST;
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_file_test(parent, G_FILE_TEST_EXISTS) || g_file_test(parent, G_FILE_TEST_IS_SYMLINK)) {
        errno = ENOENT;
        return false;
    }
    return fl_store_make_folders(parent) && fl_store_make_folders(path);
}

bool fl_store_try_lock(const fl_store *store)
{
    return flock(store->lock_fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/* The lock keeps two runs from both finding one folder empty. */
static bool claim(fl_store *store, bool *ret_is_taken, GError **error)
{
    g_free(store->folder);
    store->folder = g_canonicalize_filename(store->shown_path, NULL);
    fl_close(&store->lock_fd);
    if (fl_store_make_folders(store->folder))
        store->lock_fd = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock_fd < 0 || access(store->folder, W_OK) < 0)
        return fl_fail_errno(error, "choose another folder with %s; cannot write results to %s",
                             store->has_ledger ? "--results" : "-o", store->shown_path);

    bool is_locked = !fl_store_try_lock(store);
    g_autoptr(GDir) listing = g_dir_open(store->folder, 0, NULL);
    *ret_is_taken = is_locked || !listing || g_dir_read_name(listing);
    return true;
}

static bool claim_dated(fl_store *store, const char *parent, const char *label, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    bool is_taken = true;

    for (int attempt = 1; is_taken; attempt++) {
        g_autofree char *suffix = attempt > 1 ? g_strdup_printf(".%d", attempt) : g_strdup("");
        g_autofree char *name = g_strdup_printf("%s-%s%s", date, label, suffix);
        g_free(store->shown_path);
        store->shown_path = g_build_filename(parent, name, NULL);
        if (!claim(store, &is_taken, error))
            return false;
    }
    return true;
}

static bool refuse_taken(const char *chosen, GError **error)
{
    return fl_fail(error,
                   "%s is not empty, and a run never overwrites a result; give -o a new or empty "
                   "folder",
                   chosen);
}

bool fl_store_check(const char *chosen, GError **error)
{
    g_autoptr(GDir) listing = chosen ? g_dir_open(chosen, 0, NULL) : NULL;

    return !listing || !g_dir_read_name(listing) || refuse_taken(chosen, error);
}

static bool claim_chosen(fl_store *store, const char *chosen, GError **error)
{
    bool is_taken = false;

    store->shown_path = g_strdup(chosen);
    return claim(store, &is_taken, error) && (!is_taken || refuse_taken(chosen, error));
}

static fl_store *name_temporary_file(fl_store *store)
{
    store->temporary_file = g_strdup_printf("%s/.faultlab-%08x.tmp", store->folder, g_random_int());
    return store;
}

fl_store *fl_store_create(const char *chosen, const char *label, GError **error)
{
    g_autoptr(fl_store) store = g_new0(fl_store, 1);

    store->lock_fd = -1;
    if (chosen ? !claim_chosen(store, chosen, error)
               : !claim_dated(store, DEFAULT_PARENT, label, error))
        return NULL;
    return name_temporary_file(g_steal_pointer(&store));
}

fl_store *fl_store_create_under(const char *parent, const char *label, GError **error)
{
    g_autoptr(fl_store) store = g_new(fl_store, 1);

    *store = (fl_store){.lock_fd = -1, .has_ledger = true};
    if (!claim_dated(store, parent, label, error))
        return NULL;
    if (fl_ledger_begin(store->lock_fd, store->folder))
        return name_temporary_file(g_steal_pointer(&store));
    fl_error_set_errno(error, "make room, or choose another --results; cannot write to %s",
                       store->shown_path);
    /* Without its ledger, nothing would ever remove it. */
    unlinkat(store->lock_fd, FL_LEDGER_FILE, 0);
    rmdir(store->folder);
    return NULL;
}

fl_store *fl_store_visit(const char *folder, GError **error)
{
    g_autoptr(fl_store) store = g_new0(fl_store, 1);

    store->shown_path = g_strdup(folder);
    store->folder = g_strdup(folder);
    store->lock_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock_fd < 0) {
        fl_error_set_errno(error, "cannot open %s", folder);
        return NULL;
    }
    store->has_ledger = fl_ledger_exists(store->lock_fd);
    return g_steal_pointer(&store);
}

fl_store *fl_store_reopen(const char *folder, GError **error)
{
    g_autoptr(fl_store) store = fl_store_visit(folder, NULL);

    if (store && access(folder, W_OK) == 0)
        return name_temporary_file(g_steal_pointer(&store));
    fl_error_set_errno(error, "copy the folder to where you can write; cannot write to %s", folder);
    return NULL;
}

void fl_store_free(fl_store *store)
{
    if (!store)
        return;
    fl_close(&store->lock_fd);
    g_free(store->shown_path);
    g_free(store->folder);
    g_free(store->temporary_file);
    g_free(store);
}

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

    for (char **name = names; fd >= 0 && name[1]; name++) {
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

char *fl_store_name_folder(cJSON *uses, const char *name)
{
    fl_json_increase(uses, name, 1);
    int use = (int)fl_json_number(uses, name, 0);
    return use > 1 ? g_strdup_printf("%s.%d", name, use) : g_strdup(name);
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
