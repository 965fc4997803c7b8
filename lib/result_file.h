/* Reads a stored result, and refuses one that its readers could not rely on. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

/* The path itself, or if it is a folder, the result.json in it. */
char *fl_result_file_in(const char *path);

/* Of a run or a comparison. `path` is its folder or its file. All its text is valid UTF-8. */
cJSON *fl_result_read(const char *path, GError **error);

/* The checks alone. `file` is for messages. */
bool fl_result_check(const cJSON *result, const char *file, GError **error);
