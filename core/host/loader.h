/* dlopen. Plugin code may do anything as it loads, so call this only in a child. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

struct fl_loaded_plugin {
    struct fl_plugin plugin; /* With its tables in this build's layout, and never NULL. */
    size_t command_size;
};

/* What it loads stays until the process ends. */
bool fl_loader_open(const char *path, struct fl_loaded_plugin *ret_loaded, GError **error);

/* Copies as much of a struct as both sides know, and zeroes the rest. */
void fl_loader_copy(void *ours, size_t our_size, const void *theirs, size_t their_size);
