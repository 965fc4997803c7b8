/* The one GError domain. Every setter returns false, so that callers can return it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FL_ERROR g_quark_from_static_string("faultlab")

enum fl_error_code {
    FL_ERROR_FAILED,
    FL_ERROR_UNSUPPORTED, /* The host lacks something; the message names the cure. */
};

#define fl_fail(error, ...) (g_set_error(error, FL_ERROR, FL_ERROR_FAILED, __VA_ARGS__), false)

#define fl_unsupported(error, ...)                                                                 \
    (g_set_error(error, FL_ERROR, FL_ERROR_UNSUPPORTED, __VA_ARGS__), false)

/* Appends errno's text to the message, and leaves errno as it was. */
#define fl_fail_errno(error, ...) (fl_error_set_errno(error, __VA_ARGS__), false)

#define fl_fail_prefix(error, ...) (g_prefix_error(error, __VA_ARGS__), false)

void fl_error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
