/* A plugin's tables as JSON, which is all that the runner ever holds of it. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

#include <faultlab/plugin.h>

/* Loads the plugin in a child with a deadline. */
cJSON *fl_describe_plugin(const char *path, const char *name, GError **error);

cJSON *fl_describe_metric(const struct fl_metric *metric, const char *from);
