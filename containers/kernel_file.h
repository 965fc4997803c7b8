/* Changes a file under /proc or /sys. */
#pragma once

#include <stdbool.h>

/* It never creates one. Sets errno on failure. */
bool fl_write_kernel_file(const char *folder, const char *name, const char *text);
