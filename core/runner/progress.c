#include "core/runner/progress.h"

#include "lib/io.h"
#include "lib/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static const double TERMINAL_INTERVAL_SECONDS = 0.1;
static const double LOG_INTERVAL_SECONDS = 5;

/* 0 unless stderr is a terminal that can rewrite a line. */
static int terminal_columns(void)
{
    struct winsize size;

    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) < 0 || fl_streq(g_getenv("TERM"), "dumb"))
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

void fl_progress_show(struct fl_progress *progress, const char *scenario, int round, int rounds,
                      const char *arm)
{
    if (fl_now() < progress->next_update)
        return;

    int columns = terminal_columns();
    g_autofree char *line =
        round < 0 ? g_strdup_printf("%s: preparing %s", scenario, arm)
                  : g_strdup_printf("%s: round %d of %d, %s", scenario, round + 1, rounds, arm);
    if (columns)
        fprintf(stderr, CLEAR_LINE "%.*s", columns - 1, line);
    else
        fprintf(stderr, "%s\n", line);
    progress->is_shown = columns > 0;
    progress->next_update = fl_now() + (columns ? TERMINAL_INTERVAL_SECONDS : LOG_INTERVAL_SECONDS);
}

void fl_progress_clear(struct fl_progress *progress)
{
    if (progress->is_shown)
        fputs(CLEAR_LINE, stderr);
    *progress = (struct fl_progress){0};
}
