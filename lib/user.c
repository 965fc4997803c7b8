#include "lib/user.h"

#include "lib/io.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

bool fl_user_parse_id(const char *text, guint64 *ret_id)
{
    return text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32 - 1, ret_id, NULL);
}

static fl_user *user_new(uid_t uid, gid_t gid)
{
    const struct passwd *entry = getpwuid(uid);
    fl_user *user = g_new0(fl_user, 1);

    user->uid = uid;
    user->gid = gid;
    user->name = entry ? g_strdup(entry->pw_name) : NULL;
    user->home = g_strdup(entry ? entry->pw_dir : "/");
    while (user->name && getgrouplist(user->name, gid, user->groups, &user->group_count) < 0)
        user->groups = g_renew(gid_t, user->groups, user->group_count);
    return user;
}

const fl_user *fl_user_invoking(void)
{
    static fl_user *user;
    guint64 uid;
    guint64 gid;

    if (user)
        return user;
    if (geteuid() == 0 && fl_user_parse_id(g_getenv("SUDO_UID"), &uid) &&
        fl_user_parse_id(g_getenv("SUDO_GID"), &gid))
        return user = user_new((uid_t)uid, (gid_t)gid);
    user = user_new(geteuid(), getegid());
    g_free(user->home);
    user->home = g_strdup(g_get_home_dir());
    return user;
}

fl_user *fl_user_find(const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    const char *name = parts[0] ? parts[0] : "";
    const char *group_name = parts[0] ? parts[1] : NULL;
    guint64 uid;

    bool is_numeric = fl_user_parse_id(name, &uid);
    const struct passwd *entry = is_numeric ? getpwuid((uid_t)uid) : getpwnam(name);
    if (!is_numeric && !entry) {
        (void)fl_unsupported(error, "this host has no user \"%s\"; add it, or give a numeric id",
                             name);
        return NULL;
    }
    uid = entry ? entry->pw_uid : uid;
    guint64 gid = entry ? entry->pw_gid : uid;
    if (group_name && !fl_user_parse_id(group_name, &gid)) {
        const struct group *group = getgrnam(group_name);
        if (!group) {
            (void)fl_unsupported(
                error, "this host has no group \"%s\"; add it, or give a numeric id", group_name);
            return NULL;
        }
        gid = group->gr_gid;
    }
    return user_new((uid_t)uid, (gid_t)gid);
}

void fl_user_free(fl_user *user)
{
    if (!user)
        return;
    g_free(user->name);
    g_free(user->home);
    g_free(user->groups);
    g_free(user);
}

bool fl_user_is_current(const fl_user *user)
{
    return user->uid == geteuid() && user->gid == getegid();
}

bool fl_user_become(const fl_user *user, GError **error)
{
    if (fl_user_is_current(user))
        return true;
    if (setgroups((size_t)user->group_count, user->groups) < 0 || setgid(user->gid) < 0 ||
        setuid(user->uid) < 0)
        return fl_fail_errno(error, "cannot become user %u", user->uid);
    return true;
}
