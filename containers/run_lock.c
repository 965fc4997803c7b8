#include "containers/run_lock.h"

#include "containers/state.h"
#include "lib/io.h"
#include "lib/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

struct fl_run_lock {
    int folder_fd; /* Reaches every container that mounts the state folder. */
    int name_fd;   /* Reaches the host's other users, whose default folders differ from ours. */
};

static bool take(fl_run_lock *lock)
{
    if (!fl_state_is_chosen() && (lock->name_fd = fl_process_hold_name("faultlab-run")) < 0)
        return false;
    lock->folder_fd = fl_state_open(".", O_RDONLY, 0);
    if (lock->folder_fd < 0 || flock(lock->folder_fd, LOCK_EX | LOCK_NB) < 0)
        return false;
    if (!fl_is_deleted(lock->folder_fd))
        return true;
    errno = EWOULDBLOCK;
    return false;
}

fl_run_lock *fl_run_lock_try(GError **error)
{
    g_autofree char *folder = fl_state_folder();
    fl_run_lock lock = {-1, -1};

    if (take(&lock))
        return g_memdup2(&lock, sizeof lock);
    if (errno != EWOULDBLOCK && errno != EADDRINUSE)
        fl_error_set_errno(
            error, "set FAULTLAB_STATE_DIR to a local folder of yours; cannot lock %s", folder);
    fl_close(&lock.folder_fd);
    fl_close(&lock.name_fd);
    return NULL;
}

void fl_run_lock_release(fl_run_lock *lock)
{
    g_autofree char *folder = fl_state_folder();

    if (!lock)
        return;
    fl_close(&lock->folder_fd);
    fl_state_tidy(folder);
    fl_close(&lock->name_fd);
    g_free(lock);
}
