/* What root makes for a user is that user's. */
#pragma once

#include "lib/user.h"

/* Some file systems have no owners, so failure is no error. */
void fl_user_give(const fl_user *user, int fd);
void fl_user_give_path(const fl_user *user, const char *path);
