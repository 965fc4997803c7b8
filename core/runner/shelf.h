/*
 * Keeps finished trials' records in memory that a fork leaves out. Each trial forks the runner, and
 * would otherwise take longer than the one before.
 */
#pragma once

#include "lib/json.h"

/* Takes the tree, and returns one like it, which can be changed and deleted as any other. */
cJSON *fl_shelf_put(cJSON *tree);
