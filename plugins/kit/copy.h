/* Copies of files for a workload. */
#pragma once

#include "lib/error.h"

/* Makes a new file that any user can read, whatever our umask. */
bool fl_copy_file(const char *from, const char *to, GError **error);
