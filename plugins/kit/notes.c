#include "plugins/kit/notes.h"

void fl_note_on_arm(const struct fl_host *host, const struct fl_trial *trial, const char *format,
                    ...)
{
    g_autoptr(GString) note = g_string_new(NULL);
    va_list arguments;

    g_string_printf(note, "In %s, ", trial->arm);
    va_start(arguments, format);
    g_string_append_vprintf(note, format, arguments);
    va_end(arguments);
    host->note(note->str);
}
