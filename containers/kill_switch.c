#include "containers/kill_switch.h"

#include "containers/state.h"
#include "lib/io.h"
#include "lib/user.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME "stopped"

static char *find_in(const char *folder, bool is_default)
{
    g_autofree char *path = folder ? g_build_filename(folder, FILE_NAME, NULL) : NULL;
    struct stat status;

    if (!path || lstat(path, &status) < 0)
        return NULL;
    /* Anyone can take a user's default folder first, and has no say over that user's runs. */
    bool is_strangers =
        is_default && status.st_uid != 0 && status.st_uid != fl_user_invoking()->uid;
    return is_strangers ? NULL : g_steal_pointer(&path);
}

char *fl_kill_switch_find(void)
{
    g_autofree char *folder = fl_state_folder();
    g_autofree char *other_folder = fl_state_other_folder();
    char *path = find_in(folder, !fl_state_is_chosen());

    return path ? path : find_in(other_folder, true);
}

/* It is empty, so that a full disk still has room for it. */
bool fl_kill_switch_turn_on(GError **error)
{
    g_autofree char *folder = fl_state_folder();
    g_autofree char *path = g_build_filename(folder, FILE_NAME, NULL);
    fl_auto_close int fd = fl_state_open(FILE_NAME, O_WRONLY | O_CREAT | O_NOFOLLOW, 0644);

    return fd >= 0 ||
           fl_fail_errno(error, "run it as the runs' user or with sudo; cannot create %s", path);
}

bool fl_kill_switch_turn_off(GError **error)
{
    for (char *found; (found = fl_kill_switch_find());) {
        g_autofree char *path = found;
        g_autofree char *folder = g_path_get_dirname(path);
        if (unlink(path) < 0)
            return fl_fail_errno(error, "run `sudo faultlab resume`; cannot remove %s", path);
        fl_state_tidy(folder);
    }
    return true;
}
