/* Whether a symptom shows, or another expectation fails, in more of the trials than it did. */
#pragma once

#include "core/compare/expectations.h"

#define FL_MAYBE_NEW "It is too early to say whether this is new"

/* False, with no change added, if nothing points to a rise. */
bool fl_compare_frequency(const struct fl_judged *judged, cJSON *changes);
