#include "core/runner/progress.h"

#include "lib/io.h"
#include "lib/tty.h"
#include "lib/units.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const double TERMINAL_INTERVAL_SECONDS = 0.1;
static const double LOG_INTERVAL_SECONDS = 5;

static int count_rounds(const struct fl_progress *progress, const struct fl_turn *turn)
{
    return MAX(turn->last_round, progress->outlook.rounds);
}

static double seconds_left(const struct fl_progress *progress, const struct fl_turn *turn)
{
    const struct fl_outlook *outlook = &progress->outlook;
    double trial_seconds = progress->timed_trials ? progress->timed_seconds / progress->timed_trials
                                                  : outlook->trial_seconds;
    double trials = turn->round_trials_left +
                    (double)turn->round_trials * (count_rounds(progress, turn) - turn->round - 1);

    return (trials + outlook->alike_trials) * trial_seconds + outlook->others_seconds;
}

void fl_progress_show(struct fl_progress *progress, const char *scenario,
                      const struct fl_turn *turn, const char *arm)
{
    if (fl_now() < progress->next_update)
        return;

    int columns = fl_tty_columns(STDERR_FILENO);
    g_autofree char *time = fl_format_span(ceil(seconds_left(progress, turn)));
    g_autofree char *left = g_strdup_printf("; about %s left", time);
    g_autofree char *place =
        turn->round < 0 ? g_strdup_printf("%s: preparing %s", scenario, arm)
                        : g_strdup_printf("%s: round %d of %d, %s", scenario, turn->round + 1,
                                          count_rounds(progress, turn), arm);
    if (columns) {
        g_autofree char *line =
            g_strdup_printf("%.*s%s", MAX(columns - 1 - (int)strlen(left), 0), place, left);
        fprintf(stderr, "\r%-*.*s", MIN(progress->shown_columns, columns - 1), columns - 1, line);
        progress->shown_columns = MIN((int)strlen(line), columns - 1);
    } else {
        fprintf(stderr, "%s%s\n", place, left);
    }
    progress->next_update = fl_now() + (columns ? TERMINAL_INTERVAL_SECONDS : LOG_INTERVAL_SECONDS);
}

void fl_progress_clear(struct fl_progress *progress)
{
    if (progress->shown_columns)
        fprintf(stderr, "\r%*s\r", progress->shown_columns, "");
    progress->shown_columns = 0;
    progress->next_update = 0;
}
