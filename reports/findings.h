/* One finding in words. A plugin may record any details, so none of them is taken for granted. */
#pragma once

#include "lib/json.h"

const char *fl_findings_summary(const cJSON *finding);

struct fl_stack_line {
    enum {
        FL_STACK_FRAME,
        FL_STACK_GAP,
        FL_STACK_LOCK
    } kind;
    char text[];
};

/* The holder's frames and locks, as an array that owns its lines. Unless `is_whole`, the key ones.
 */
GPtrArray *fl_findings_stack(const cJSON *details, bool is_whole);

/* Who waits behind the holder, as an array that owns its sentences. */
GPtrArray *fl_findings_waiters(const cJSON *details);

/* For a terminal: its summary after `lead`, such as "Found: ", and a holder's key frames. */
void fl_findings_render(GString *out, const char *lead, const cJSON *finding);
