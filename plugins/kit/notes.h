/* Sentences for the report that hold for one arm only. */
#pragma once

#include <faultlab/plugin.h>
#include <glib.h>

/* Adds a note that starts with the arm's name. */
void fl_note_on_arm(const struct fl_host *host, const struct fl_trial *trial, const char *format,
                    ...) G_GNUC_PRINTF(3, 4);
