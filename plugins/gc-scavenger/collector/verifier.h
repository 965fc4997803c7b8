/* Compares the live graph with the model. It shares no code with the copying. */
#pragma once

#include "plugins/gc-scavenger/collector/model.h"
#include "plugins/gc-scavenger/collector/mutator.h"

/* Brings the model up to the halted mutator. Returns what differs, or NULL. */
const char *verify(const struct mutator *mutator, struct model *model);
