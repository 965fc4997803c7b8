/* The reverse of each change that faultlab makes. Doing one twice, or too early, is safe. */
#pragma once

#include "lib/error.h"

/* Lifts I/O caps and kills every process, in the cgroup and beneath it, and removes it all. */
bool fl_undo_cgroup(const char *folder, GError **error);

/* Moves the processes of a v2 leaf back to its parent, and removes it. */
bool fl_undo_leaf(const char *folder, GError **error);

/* Removes a file or a tree. Follows no link and crosses no mount. */
bool fl_undo_path(const char *path, GError **error);

/* Likewise, but it leaves the folder itself, and in it an empty folder of the name `spared`. */
bool fl_undo_contents(const char *path, const char *spared, GError **error);
