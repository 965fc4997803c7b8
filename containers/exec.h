/* Executes a program, or says what to do about why it cannot be. */
#pragma once

#include "lib/error.h"

/* Seeks argv[0] on the PATH in `env`. Returns only on failure. */
bool fl_exec(char *const *argv, char *const *env, GError **error);
