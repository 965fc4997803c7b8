/* The host functions, as the plugin child provides them: most are messages to the runner. */
#pragma once

#include "core/host/channel.h"
#include "lib/jvm/jdk.h"

#include <faultlab/plugin.h>

extern const struct fl_host fl_host_calls;

/* Bracket each callback. `started` is the trial's zero on the monotonic clock. */
void fl_calls_begin(struct fl_channel *channel, size_t command_size, fl_jdk *jdk, double started);
void fl_calls_end(enum fl_status status);
