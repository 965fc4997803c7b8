/* The service's files on the scratch disk. */
#pragma once

#include "plugins/service/config.h"

/* Copies params.files there, and returns the mounts that put the copies in their place. */
GStrv disk_files_install(const struct fl_host *host, const struct fl_trial *trial, GError **error);

/* The folder that holds the copies. */
char *disk_files_folder(const struct fl_trial *trial);
