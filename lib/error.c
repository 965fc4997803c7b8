#include "lib/error.h"

#include <errno.h>

void fl_error_set_errno(GError **error, const char *format, ...)
{
    int cause = errno;
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, FL_ERROR, FL_ERROR_FAILED, "%s: %s", action, g_strerror(cause));
    errno = cause;
}
