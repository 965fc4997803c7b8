/* faultlab publish */
#include "core/cli/options.h"
#include "core/schedule/history.h"
#include "core/schedule/outcome.h"
#include "core/schedule/textfile.h"
#include "lib/result.h"
#include "reports/listings.h"
#include "reports/prometheus.h"

#include <signal.h>
#include <time.h>

/* Why the attempt has no result to show, or NULL. */
static const char *explain_absence(const fl_history *history, int status)
{
    if (!history->new_folder)
        return "no run has left a result here since the last `faultlab publish`";
    if (history->unreadable)
        return history->unreadable->message;
    return fl_outcome_admits(history->new_result, status)
               ? NULL
               : "the run's exit status does not fit the newest result, which is left out";
}

/* Returns the result that speaks for the attempt, or NULL. */
static const cJSON *judge(cJSON *attempt, const fl_history *history, int status)
{
    const char *absence = explain_absence(history, status);
    const cJSON *result = absence ? NULL : history->new_result;

    fl_json_put(attempt, "outcome", fl_outcome_to_json(fl_outcome_of(result, status)));
    fl_json_put_text(attempt, "result", history->new_folder);
    fl_json_put_text(attempt, "reason", absence);
    fl_json_put_number(attempt, "attempt_time", (double)time(NULL));
    fl_json_put_number(attempt, "last_run_time", history->last_run_time);
    fl_json_put_number(attempt, "results_deleted", history->deleted);
    return result;
}

static bool write_textfile(const char *path, cJSON *attempt, const cJSON *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    if (!g_str_has_suffix(path, FL_TEXTFILE_SUFFIX))
        fl_cli_complain("warning: node_exporter will pass over %s; end its name in .prom", path);
    fl_prometheus_render_attempt(text, attempt, result);
    if (fl_textfile_replace(path, text, &error))
        fl_json_put_text(attempt, "textfile", path);
    else
        fl_cli_complain("%s", error->message);
    return !error;
}

int fl_command_publish(const struct fl_arguments *arguments)
{
    const char *textfile = fl_cli_single(arguments->textfile);
    g_autofree char *schedule = textfile ? fl_textfile_schedule(textfile) : NULL;
    g_autoptr(GError) error = NULL;
    guint64 keep = 0;
    int status;

    if (textfile && !schedule)
        (void)fl_fail(&error, "--textfile %s has no name; give a file such as nightly.prom",
                      textfile);
    if (error || !fl_options_number(arguments->keep, "keep", 1, G_MAXINT, &keep, &error) ||
        !fl_outcome_parse_status(fl_cli_single(arguments->exit_status), &status, &error))
        return fl_cli_refuse(error);

    /* A lost log or a limit on files must not keep the other jobs from being done. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(cJSON) attempt = cJSON_CreateObject();
    fl_json_put_text(attempt, "schedule", schedule);
    fl_cli_undo_abandoned(attempt, leftovers);
    fl_json_put_number(attempt, "leftover_count", leftovers->len);

    g_autoptr(fl_history) history = fl_history_review(arguments->operands[0], (guint)keep);
    const cJSON *result = judge(attempt, history, status);
    for (guint i = 0; i < history->failures->len; i++)
        fl_cli_complain("%s", (const char *)history->failures->pdata[i]);
    bool is_written = !textfile || write_textfile(textfile, attempt, result);
    int exit_code = fl_cli_print_cleanup(arguments, attempt, leftovers, fl_listing_attempt);
    return exit_code || (is_written && !history->failures->len) ? exit_code : FL_VERDICT_ERROR;
}
