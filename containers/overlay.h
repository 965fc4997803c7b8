/* Overlays, which show a folder and send what is written to it elsewhere. */
#pragma once

#include "lib/error.h"

#include <sys/types.h>

struct fl_overlay {
    const char *scratch; /* An empty folder, which gets the writes. */
    const char *lower;
    mode_t mode; /* Of its top folder. */
};

/* The folder in `scratch` that holds what was written. */
char *fl_overlay_upper(const char *scratch);

/* Makes `target` if need be. Sets errno on failure. */
bool fl_overlay_mount(const struct fl_overlay *overlay, const char *target, unsigned long flags);

/* A mount that is attached nowhere, and goes with its descriptor; or -1. It takes root. */
int fl_overlay_open(const struct fl_overlay *overlay);

/* Shows `folder`, with its owner and mode, at `target`. */
bool fl_overlay_show(const char *scratch, const char *folder, const char *target, GError **error);
