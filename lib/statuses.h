/* Sets of HTTP statuses, written as "2xx", "404" or "200-204, 3xx". */
#pragma once

#include "lib/error.h"

enum {
    FL_STATUS_MIN = 100,
    FL_STATUS_MAX = 599,
};

struct fl_statuses {
    bool has[FL_STATUS_MAX + 1];
};

bool fl_statuses_parse(const char *text, struct fl_statuses *ret_statuses, GError **error);

bool fl_statuses_have(const struct fl_statuses *statuses, long status);
