/* Finding, making and locking the folder. */
#include "core/store/store.h"

#include "containers/ownership.h"
#include "core/store/ledger.h"
#include "lib/io.h"
#include "lib/user.h"

#include <errno.h>
#include <fcntl.h>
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

char *fl_store_name_folder(cJSON *uses, const char *name)
{
    fl_json_increase(uses, name, 1);
    int use = (int)fl_json_number(uses, name, 0);
    return use > 1 ? g_strdup_printf("%s.%d", name, use) : g_strdup(name);
}
