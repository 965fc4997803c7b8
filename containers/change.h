/* The kinds of change that a journal holds, and the undo that goes with each. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

#define FL_CHANGE_DAMAGED "the entry is damaged; undo it by hand and delete the line"

enum fl_change {
    FL_CHANGE_PATH,       /* A file or folder, with everything in it. */
    FL_CHANGE_CGROUP,     /* A cgroup, with its processes and children. */
    FL_CHANGE_LEAF,       /* A v2 cgroup that its parent's processes moved into. */
    FL_CHANGE_CONTROLLER, /* The v2 controller in `detail`, enabled in a cgroup that is not ours. */
    FL_CHANGE_LOOP,       /* A loop device, whose backing file is named `detail`. */
    FL_CHANGE_LIMIT, /* The file `detail` of a cgroup that is not ours. fl_tighten() says more. */
};

/* Without a `detail`, the path's last part must start with "faultlab" or ".faultlab". */
cJSON *fl_change_new(enum fl_change change, const char *path, const char *detail);

/* `entry` is NULL for a line that is no JSON. */
bool fl_change_undo(const cJSON *entry, bool is_this_boot, GError **error);
