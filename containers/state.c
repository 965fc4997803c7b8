#include "containers/state.h"

#include "containers/mounts.h"
#include "lib/io.h"
#include "lib/user.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Marks the default folder as one that the last run may remove, whichever run made it. */
#define MADE_BY_US S_ISVTX

static const char *chosen_folder(void)
{
    const char *folder = g_getenv("FAULTLAB_STATE_DIR");

    return folder && folder[0] ? folder : NULL;
}

bool fl_state_is_chosen(void)
{
    return chosen_folder() != NULL;
}

/* Not in the home folder, which other hosts may share. */
static char *default_folder(uid_t uid)
{
    return uid ? g_strdup_printf(FL_SCRATCH_ROOT "/faultlab-state-%u", uid)
               : g_strdup("/var/lib/faultlab");
}

char *fl_state_folder(void)
{
    return chosen_folder() ? g_canonicalize_filename(chosen_folder(), NULL)
                           : default_folder(geteuid());
}

char *fl_state_other_folder(void)
{
    uid_t other = geteuid() ? 0 : fl_user_invoking()->uid;

    return chosen_folder() || other == geteuid() ? NULL : default_folder(other);
}

/* Anyone can take a name in /var/tmp first. Sets errno if so. */
static bool is_taken(const char *folder)
{
    struct stat status;

    if (chosen_folder() || geteuid() == 0 || lstat(folder, &status) < 0 ||
        status.st_uid == geteuid())
        return false;
    errno = EPERM;
    return true;
}

bool fl_state_check(GError **error)
{
    g_autofree char *folder = fl_state_folder();
    g_autofree char *nearest = g_strdup(folder);

    while (is_taken(folder) || access(nearest, W_OK | X_OK) < 0) {
        if (errno != ENOENT)
            return fl_unsupported(error,
                                  "cannot keep a journal in %s (%s); set FAULTLAB_STATE_DIR to a "
                                  "writable folder",
                                  folder, g_strerror(errno));
        g_autofree char *missing = nearest;
        nearest = g_path_get_dirname(missing);
    }
    return true;
}

/* Every user's runs must be able to see root's kill switch, whatever root's umask. */
static bool make_folder(const char *folder)
{
    mode_t mask = umask(022);
    bool is_made = g_mkdir_with_parents(folder, chosen_folder() ? 0755 : 0755 | MADE_BY_US) == 0;

    umask(mask);
    return is_made && !is_taken(folder);
}

int fl_state_open(const char *name, int flags, mode_t mode)
{
    enum {
        ATTEMPTS = 20
    };
    g_autofree char *folder = fl_state_folder();
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int fd = -1;

    /* Another faultlab may tidy away the empty folder in between. */
    for (int attempt = 0; attempt == 0 || (fd < 0 && errno == ENOENT && attempt < ATTEMPTS);
         attempt++)
        fd = make_folder(folder) ? open(path, flags | O_CLOEXEC, mode) : -1;
    return fd;
}

void fl_state_tidy(const char *folder)
{
    fl_auto_close int fd = chosen_folder() ? -1 : open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;

    if (fd >= 0 && fstat(fd, &status) == 0 && (status.st_mode & MADE_BY_US) &&
        flock(fd, LOCK_EX | LOCK_NB) == 0)
        rmdir(folder);
}
