#include "plugins/kit/metrics_tail.h"

#include "lib/io.h"
#include "lib/json.h"
#include "lib/text.h"
#include "plugins/kit/metric_lines.h"
#include "plugins/kit/poller.h"

#include <unistd.h>

static const double POLL_SECONDS = 0.05;

struct fl_metrics_tail {
    const struct fl_host *host;
    cJSON *described;
    int fd;
    off_t read_bytes; /* Up to the end of a line. */
    fl_poller *poller;
};

static void send_point(const char *name, const char *text, void *data)
{
    const fl_metrics_tail *tail = data;
    double value;

    if (fl_json_flag(fl_json_get(tail->described, name), "guarded") &&
        fl_parse_decimal(text, &value))
        tail->host->point(name, value);
}

/* A bad line is left for the reading at the end, which names it. */
static bool look(void *data, G_GNUC_UNUSED GError **error)
{
    fl_metrics_tail *tail = data;

    lseek(tail->fd, tail->read_bytes, SEEK_SET);
    g_autoptr(GString) text = fl_read_all(tail->fd, FL_METRICS_VARIABLE, FL_MIB, NULL);
    const char *last_newline = text ? memrchr(text->str, '\n', text->len) : NULL;
    if (!last_newline)
        return true;
    g_string_truncate(text, (size_t)(last_newline - text->str));
    tail->read_bytes += (off_t)text->len + 1;
    (void)fl_metric_lines_parse(text, FL_METRICS_VARIABLE, send_point, tail, NULL);
    return true;
}

fl_metrics_tail *fl_metrics_tail_start(const struct fl_host *host, const struct fl_trial *trial,
                                       const char *variable)
{
    if (!trial->metrics_json || !strstr(trial->metrics_json, "\"guarded\":true"))
        return NULL;
    fl_metrics_tail *tail = g_new(fl_metrics_tail, 1);
    *tail = (fl_metrics_tail){
        .host = host,
        .described = cJSON_Parse(trial->metrics_json),
        .fd = fl_open_regular(strchr(variable, '=') + 1, NULL),
    };
    tail->poller = fl_poller_start(look, tail, POLL_SECONDS);
    return tail;
}

void fl_metrics_tail_finish(fl_metrics_tail *tail)
{
    if (!tail)
        return;
    fl_poller_finish(tail->poller, NULL);
    look(tail, NULL);
    fl_close(&tail->fd);
    cJSON_Delete(tail->described);
    g_free(tail);
}
