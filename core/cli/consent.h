/* What takes --allow-host. */
#pragma once

#include "lib/error.h"

/* Whether the scenarios keep to what faultlab creates. If not, it has complained of each place. */
bool fl_consent_is_needless(const GPtrArray *scenarios);
