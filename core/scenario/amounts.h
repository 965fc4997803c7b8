/* A bound as it is typed, such as "250ms" or "20%", in its metric's own unit. */
#pragma once

#include "lib/error.h"

/* `unit` is NULL for a metric that declares none. */
bool fl_amount_parse(const char *text, const char *unit, double *ret_value, GError **error);
