#include "plugins/kit/batch.h"

#include "plugins/kit/metric_lines.h"
#include "plugins/kit/metrics_tail.h"

enum fl_status fl_batch_run(const struct fl_host *host, const struct fl_trial *trial,
                            const char *const *argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *variable = fl_metrics_file_create(trial, "output", &error);

    if (!variable)
        return host->fail(FL_FAILED, "%s", error->message);
    host->open_window();
    const struct fl_process *program = host->start(&(struct fl_command){
        .name = "output",
        .argv = argv,
        .env = (const char *[]){variable, NULL},
    });
    if (!program)
        return FL_FAILED;
    fl_metrics_tail *tail = fl_metrics_tail_start(host, trial, variable);
    host->wait(program, -1);
    fl_metrics_tail_finish(tail);
    host->close_window();
    g_autoptr(GString) lines = fl_metrics_file_read(variable, program, &error);
    if (!lines || !fl_metric_lines_record(host, lines, FL_METRICS_VARIABLE, &error))
        return host->fail(FL_FAILED, "%s", error->message);
    return FL_OK;
}
