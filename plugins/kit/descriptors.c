#include "plugins/kit/descriptors.h"

#include "lib/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SPARE_DESCRIPTORS = 32,
    USEFUL_DESCRIPTORS = 1 << 16, /* One server cannot be reached from more ports than this. */
};

int fl_descriptors_expand(void)
{
    struct rlimit limit = {0};

    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    int count = (int)MIN(limit.rlim_cur, G_MAXINT);

    /* Growing the table pauses a threaded process for milliseconds, so do it all beforehand. */
    int highest = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, MIN(count, USEFUL_DESCRIPTORS) - 1);
    fl_close(&highest);
    return count;
}

int fl_descriptors_open_socket(int limit, int family, int type, int protocol)
{
    int fd = socket(family, type | SOCK_CLOEXEC, protocol);

    /* The kernel hands out the lowest free number, so everything below this one is in use. */
    if (fd >= 0 && fd >= limit - SPARE_DESCRIPTORS) {
        errno = EMFILE;
        fl_close(&fd);
    }
    return fd;
}
