#include "plugins/kit/copy.h"

#include "lib/io.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

bool fl_copy_file(const char *from, const char *to, GError **error)
{
    fl_auto_close int source = open(from, O_RDONLY | O_CLOEXEC);

    if (source < 0)
        return fl_fail_errno(error, "cannot read %s", from);
    fl_auto_close int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    ssize_t count = copy >= 0 && fchmod(copy, 0644) == 0 ? 1 : -1;
    while (count > 0)
        count = sendfile(copy, source, NULL, 64 * FL_MIB);
    return count == 0 || fl_fail_errno(error, "cannot write %s", to);
}
