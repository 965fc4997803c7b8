/* A program's /tmp: it can read the host's, and what it writes is its own. */
#pragma once

#include "lib/error.h"

#include <sys/stat.h>

/*
 * Inside a new mount namespace. `scratch` is an empty folder for the writes. `spare_fd` is 0, or
 * that of the spare whose folder it is.
 */
bool fl_private_tmp_mount(const char *scratch, int spare_fd, GError **error);

/* From the host: what was written at its top, without hidden files. */
GPtrArray *fl_private_tmp_list_writes(const char *scratch);

/* A mount point beneath /tmp, or NULL. It keeps a user namespace from laying an overlay there. */
char *fl_private_tmp_find_submount(void);

/*
 * One that is made ahead, and serves one program after another until one writes to it. On disk,
 * making and removing an overlay's folders would be a third of a brief trial's cost.
 */
typedef struct fl_spare_tmp {
    char *scratch;
    int fd;
    struct stat as_made;
} fl_spare_tmp;

/* NULL without root, and before Linux 6.15, which can first copy a mount that is not attached. */
fl_spare_tmp *fl_spare_tmp_new(const char *scratch);

/* Whether nothing tells it from a new one. */
bool fl_spare_tmp_is_untouched(const fl_spare_tmp *spare);

/* Leaves its folder. Accepts NULL. */
void fl_spare_tmp_free(fl_spare_tmp *spare);
