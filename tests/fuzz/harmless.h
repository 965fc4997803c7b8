/* The linker puts stand-ins in place of all that a journal can undo, so no input reaches the host.
 */
#pragma once

/* The real fl_undo_path(). */
void fuzz_remove(const char *path);
