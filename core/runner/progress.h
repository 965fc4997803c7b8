/* One line on stderr: rewritten in place on a terminal, and repeated now and then in a log. */
#pragma once

#include <stdbool.h>

struct fl_progress {
    bool is_shown;
    double next_update;
};

void fl_progress_show(struct fl_progress *progress, const char *scenario, int round, int rounds,
                      const char *arm);

/* Call it before anything else is printed. */
void fl_progress_clear(struct fl_progress *progress);
