#include "containers/kernel_file.h"

#include "lib/io.h"

#include <fcntl.h>

bool fl_write_kernel_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    fl_auto_close int fd = open(path, O_WRONLY | O_CLOEXEC);

    return fd >= 0 && fl_write_all(fd, text, strlen(text));
}
