#include "containers/ownership.h"

#include "lib/io.h"

#include <fcntl.h>
#include <unistd.h>

void fl_user_give(const fl_user *user, int fd)
{
    if (!fl_user_is_current(user) && fchownat(fd, "", user->uid, user->gid, AT_EMPTY_PATH) < 0)
        g_debug("cannot hand a file to user %u", user->uid);
}

void fl_user_give_path(const fl_user *user, const char *path)
{
    fl_auto_close int fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);

    fl_user_give(user, fd);
}
