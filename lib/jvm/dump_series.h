/* Sorts dumps into one series for each JVM, since only those can be compared. */
#pragma once

#include "lib/jvm/dump.h"

/*
 * An array of arrays that borrow the dumps, each oldest first. A copy of another dump is left
 * out, with a sentence in `warnings`.
 */
GPtrArray *fl_dumps_by_jvm(const GPtrArray *dumps, GPtrArray *warnings);
