/* One line on stderr: rewritten in place on a terminal, and repeated now and then in a log. */
#pragma once

#include <stdbool.h>

/* What is known of the time that a run has yet to take. */
struct fl_outlook {
    const char *scenario;
    int rounds;            /* Expected of it. */
    double trial_seconds;  /* A guess, until one of its trials has been timed. */
    double alike_trials;   /* In later points of the same scenario. */
    double others_seconds; /* A guess at the other scenarios. */
};

struct fl_progress {
    struct fl_outlook outlook;
    double timed_seconds;
    int timed_trials;
    int shown_columns;
    double next_update;
};

/* Where a set of rounds stands. */
struct fl_turn {
    int round; /* -1 prepares the arm. */
    int last_round;
    int round_trials;
    int round_trials_left;
    int sequence;
};

void fl_progress_show(struct fl_progress *progress, const char *scenario,
                      const struct fl_turn *turn, const char *arm);

/* Call it before anything else is printed. */
void fl_progress_clear(struct fl_progress *progress);
