#include "core/host/trust.h"

#include "lib/text.h"
#include "lib/user.h"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool is_trusted_user(uid_t uid)
{
    return uid == 0 || uid == fl_user_invoking()->uid;
}

/* Many distributions give each user a group of their own, and a umask that lets it write. */
static bool is_trusted_group(gid_t gid)
{
    const struct group *group = getgrgid(gid);
    bool is_trusted = group != NULL;

    for (char **member = group ? group->gr_mem : NULL; member && *member; member++)
        is_trusted &= fl_streq(*member, "root") || fl_streq(*member, fl_user_invoking()->name);
    setpwent();
    for (const struct passwd *user; (user = getpwent());)
        is_trusted &= user->pw_gid != gid || is_trusted_user(user->pw_uid);
    endpwent();
    return is_trusted;
}

static bool check_one(const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) < 0)
        return fl_fail_errno(error, "cannot inspect %s", path);
    if (!is_trusted_user(status.st_uid))
        return fl_fail(error,
                       "root runs no code that another user can rewrite, and %s belongs to user "
                       "%u; run it through sudo as that user, or `sudo chown root %s`",
                       path, status.st_uid, path);
    if (S_ISDIR(status.st_mode) && (status.st_mode & S_ISVTX))
        return true;

    /* With an access list, the group bits stand for whoever it names. */
    bool has_access_list = getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
    if ((status.st_mode & S_IWOTH) ||
        ((status.st_mode & S_IWGRP) && (has_access_list || !is_trusted_group(status.st_gid))))
        return fl_fail(error,
                       "root runs no code that another user can rewrite, and %s is writable by "
                       "others; run `chmod go-w %s`",
                       path, path);
    return true;
}

bool fl_trust_check(const char *path, GError **error)
{
    if (geteuid() != 0)
        return true;
    if (!check_one(path, error))
        return false;
    g_autofree char *parent = g_path_get_dirname(path);
    return fl_streq(parent, path) || fl_trust_check(parent, error);
}
