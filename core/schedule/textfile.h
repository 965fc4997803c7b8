/* The file in node_exporter's folder that tells of a schedule. */
#pragma once

#include "lib/error.h"

#define FL_TEXTFILE_SUFFIX ".prom"

/* The file's base name without .prom, or NULL if that leaves nothing. */
char *fl_textfile_schedule(const char *path);

/* Atomically, and so that anyone can read it. */
bool fl_textfile_replace(const char *path, const GString *text, GError **error);
