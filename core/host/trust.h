#pragma once

#include "lib/error.h"

/* As root, fails if anyone but root or the invoking user can rewrite or replace this real path. */
bool fl_trust_check(const char *path, GError **error);
