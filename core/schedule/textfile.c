#include "core/schedule/textfile.h"

#include "lib/io.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

char *fl_textfile_schedule(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    if (g_str_has_suffix(name, FL_TEXTFILE_SUFFIX))
        name[strlen(name) - strlen(FL_TEXTFILE_SUFFIX)] = '\0';
    return name[0] && !g_str_has_suffix(path, "/") ? g_steal_pointer(&name) : NULL;
}

bool fl_textfile_replace(const char *path, const GString *text, GError **error)
{
    /* The name is fixed, so that the next attempt takes away what a killed one left. */
    g_autofree char *temporary = g_strconcat(path, ".faultlab-tmp", NULL);

    unlink(temporary);
    fl_auto_close int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (fd >= 0 && fchmod(fd, 0644) == 0 && fl_write_all(fd, text->str, text->len) &&
        fdatasync(fd) == 0 && rename(temporary, path) == 0)
        return true;
    fl_error_set_errno(error, "give --textfile a file in a folder that takes it; cannot write %s",
                       path);
    unlink(temporary);
    return false;
}
