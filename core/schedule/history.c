#include "core/schedule/history.h"

#include "containers/ownership.h"
#include "core/store/ledger.h"
#include "core/store/store.h"
#include "lib/io.h"
#include "lib/result.h"
#include "lib/result_file.h"
#include "lib/user.h"

#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>

/* Both are empty, so that they can be made on a disk that is all but full. */
#define FIRST_ATTEMPT_FILE ".first-attempt"
#define SEEN_FILE ".published"

struct review {
    fl_history *history;
    guint keep;
    guint finished; /* Those passed so far, from the newest on. */
    guint with_trials;
};

static void note_failure(fl_history *history, GError *failure)
{
    if (failure)
        g_ptr_array_add(history->failures, g_strdup(failure->message));
    g_clear_error(&failure);
}

static bool has_trials(const cJSON *result)
{
    FL_JSON_EACH (entry, fl_json_get(result, "scenarios"))
        if (fl_result_count_trials(entry) > 0)
            return true;
    return false;
}

static bool is_seen(const fl_store *store)
{
    fl_auto_close int fd = fl_store_open_file(store, SEEN_FILE);

    return fd >= 0;
}

/* Reads the result if anything depends on it. Returns whether it is one to keep. */
static bool weigh(struct review *review, const fl_store *store, bool is_live)
{
    fl_history *history = review->history;
    bool is_new = !is_live && !history->new_folder && !is_seen(store);
    bool is_needed = is_new || isnan(history->last_run_time) || review->with_trials < review->keep;
    g_autoptr(cJSON) result =
        is_needed ? fl_result_read(store->folder, is_new ? &history->unreadable : NULL) : NULL;
    bool has_run = has_trials(result);

    if (has_run && isnan(history->last_run_time))
        history->last_run_time = fl_result_start(result);
    if (is_new) {
        history->new_folder = g_strdup(store->folder);
        history->new_result = g_steal_pointer(&result);
    }
    if (is_live)
        return true;
    review->finished++;
    review->with_trials += has_run;
    return !review->keep || is_new ||
           (has_run ? review->with_trials : review->finished) <= review->keep;
}

static void review_result(struct review *review, const char *folder)
{
    GError *failure = NULL;
    g_autoptr(fl_store) store = fl_store_visit(folder, &failure);
    bool is_live = store && !fl_store_try_lock(store);

    if (store && !weigh(review, store, is_live)) {
        review->history->deleted += fl_store_delete(store, &failure);
    } else if (store && !is_live && !is_seen(store)) {
        int fd = fl_store_create_file(store, SEEN_FILE, &failure);
        fl_close(&fd);
    }
    note_failure(review->history, failure);
}

/* Reviews take turns under its lock, or each would take the other for a live run. */
static int lock_first_attempt(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, FIRST_ATTEMPT_FILE, NULL);
    int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int fd = fl_store_make_folders(folder) ? open(path, flags | O_CREAT | O_EXCL, 0666) : -1;

    if (fd >= 0)
        fl_user_give(fl_user_invoking(), fd);
    else if (errno == EEXIST)
        fd = open(path, flags);
    if (fd < 0)
        fl_error_set_errno(error, "name the folder that --results does; cannot write to %s",
                           folder);
    else
        flock(fd, LOCK_EX);
    return fd;
}

fl_history *fl_history_review(const char *folder, guint keep)
{
    fl_history *history = g_new(fl_history, 1);
    GError *failure = NULL;
    fl_auto_close int first_attempt = lock_first_attempt(folder, &failure);
    g_autoptr(GArray) results = fl_ledger_list_results(folder);
    struct review review = {.history = history, .keep = keep};
    struct stat status;

    *history =
        (fl_history){.last_run_time = NAN, .failures = g_ptr_array_new_with_free_func(g_free)};
    note_failure(history, failure);
    for (guint i = 0; i < results->len; i++)
        review_result(&review, g_array_index(results, struct fl_ledgered, i).path);
    /* Any time that stands still lets "has not run" fire. */
    if (isnan(history->last_run_time))
        history->last_run_time =
            first_attempt >= 0 && fstat(first_attempt, &status) == 0 ? (double)status.st_mtime : 0;
    return history;
}

void fl_history_free(fl_history *history)
{
    g_free(history->new_folder);
    cJSON_Delete(history->new_result);
    g_clear_error(&history->unreadable);
    g_ptr_array_unref(history->failures);
    g_free(history);
}
