/* Reads a user's files for thread dumps and GC logs. One file may hold both, and be a pipe. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

/* Each file adds to these. */
struct fl_jvm_files {
    GPtrArray *dumps;
    cJSON *gc_logs;
    GPtrArray *warnings;
};

/* Fails if the file holds neither. */
bool fl_jvm_files_read(const struct fl_jvm_files *files, const char *path, GError **error);
