/* Who a workload runs as, and who owns the results. */
#pragma once

#include "lib/error.h"

#include <sys/types.h>

typedef struct fl_user {
    uid_t uid;
    gid_t gid;
    char *name; /* NULL without a passwd entry. */
    char *home;
    gid_t *groups;
    int group_count;
} fl_user;

/* A user's or a group's number. Either pointer may be NULL. */
bool fl_user_parse_id(const char *text, guint64 *ret_id);

/* The user behind sudo, or else our own. */
const fl_user *fl_user_invoking(void);

/* "name", "uid", or either with ":group". */
fl_user *fl_user_find(const char *text, GError **error);

void fl_user_free(fl_user *user);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_user, fl_user_free)

bool fl_user_is_current(const fl_user *user);

/* For good: call it only in a child. It clears the parent-death signal. */
bool fl_user_become(const fl_user *user, GError **error);
