/* Asks the JDKs, before any trial, about the flags that a scenario would give them. */
#pragma once

#include "core/plan/plan.h"

/* Gives each arm whose JDK is known `unknown_flags`: its -XX options that the JDK lacks. */
void fl_unknown_flags_record(const fl_plan *plan, cJSON *entry);
