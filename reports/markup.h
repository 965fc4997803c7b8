/* HTML and XML in which users' text stays text. */
#pragma once

#include <glib.h>

/* Like printf, but only with %s, %d, %.Nf and %%. Each %s is made printable, and escaped. */
void fl_markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
