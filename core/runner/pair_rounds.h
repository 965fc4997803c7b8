/* One scenario on both sides of a comparison, in the same shuffled rounds. */
#pragma once

#include "core/compare/pair.h"
#include "core/runner/stage.h"

/* Completes the old and the new entry, unless the run is aborted: then it returns false. */
bool fl_pair_rounds_run(const struct fl_stage_setup sides[2], const struct fl_gate *gate);
