#include "plugins/kit/diagnosis.h"

#include "lib/io.h"
#include "lib/jvm/locks.h"
#include "lib/text.h"
#include "plugins/kit/attach.h"
#include "plugins/kit/http.h"

#include <math.h>

static const double POLL_SECONDS = 0.05;

struct fl_watch {
    const struct fl_host *host;
    const struct fl_trial *trial;
    const struct fl_process *jvm;
    const struct fl_diagnosis *diagnosis;
    char *status_url;
    GThread *thread;
    GAsyncQueue *stop_requests;
    double busy_peak;
    double blocked_peak;
    GPtrArray *dump_texts;
    double next_dump;
    GError *failure;
};

static bool take_figure(const fl_watch *watch, const GString *page, const char *name, double *peak,
                        GError **error)
{
    double value = fl_number_after(page->str, name);

    if (isnan(value))
        return fl_fail(error, "%s has no line \"%s N\"", watch->status_url, name);
    watch->host->point(name, value);
    *peak = fmax(*peak, value);
    return true;
}

/* After the first, they follow whatever the count does, to show how the stall went on. */
static bool is_dump_due(const fl_watch *watch)
{
    return watch->busy_peak >= (double)watch->diagnosis->busy_threshold &&
           watch->dump_texts->len < watch->diagnosis->dumps && fl_now() >= watch->next_dump;
}

static bool look(fl_watch *watch, GError **error)
{
    g_autoptr(GString) page = fl_http_get(watch->status_url, error);

    if (!page || !take_figure(watch, page, "busy_threads", &watch->busy_peak, error) ||
        !take_figure(watch, page, "blocked_threads", &watch->blocked_peak, error))
        return false;
    if (!is_dump_due(watch))
        return true;
    /* Without -l, a dump does not say who holds a java.util.concurrent lock. */
    char *text = fl_attach_jcmd(watch->jvm, "Thread.print -l", error);
    if (text)
        g_ptr_array_add(watch->dump_texts, text);
    watch->next_dump = fl_now() + watch->diagnosis->dump_interval_seconds;
    return text != NULL;
}

static void *keep_looking(void *data)
{
    fl_watch *watch = data;

    while (look(watch, &watch->failure) &&
           !g_async_queue_timeout_pop(watch->stop_requests,
                                      (guint64)(POLL_SECONDS * G_USEC_PER_SEC))) {
    }
    return NULL;
}

fl_watch *fl_watch_start(const struct fl_host *host, const struct fl_trial *trial,
                         const struct fl_process *jvm, const char *status_url,
                         const struct fl_diagnosis *diagnosis)
{
    fl_watch *watch = g_new(fl_watch, 1);

    *watch = (fl_watch){
        .host = host,
        .trial = trial,
        .jvm = jvm,
        .diagnosis = diagnosis,
        .status_url = g_strdup(status_url),
        .stop_requests = g_async_queue_new(),
        .dump_texts = g_ptr_array_new_with_free_func(g_free),
    };
    watch->thread = g_thread_new("diagnosis", keep_looking, watch);
    return watch;
}

static bool attach_dump(const fl_watch *watch, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(watch->trial->trial_dir, name, NULL);

    return g_file_set_contents(path, text, -1, error) &&
           (watch->host->attach(name, path) || fl_fail(error, "cannot store %s", name));
}

static bool report(const fl_watch *watch, GError **error)
{
    g_autoptr(GPtrArray) dumps = fl_dumps_new();

    watch->host->number("busy_threads", watch->busy_peak);
    watch->host->number("blocked_threads", watch->blocked_peak);
    for (guint i = 0; i < watch->dump_texts->len; i++) {
        g_autofree char *name = g_strdup_printf("dump-%u.txt", i + 1);
        const char *text = watch->dump_texts->pdata[i];
        if (!attach_dump(watch, name, text, error))
            return false;
        fl_dumps_parse(dumps, name, text, strlen(text));
    }

    g_autoptr(cJSON) finding = fl_locks_finding(dumps);
    g_autofree char *details =
        finding ? cJSON_PrintUnformatted(fl_json_get(finding, "details")) : NULL;
    if (finding)
        watch->host->finding(fl_json_string(finding, "kind"), fl_json_string(finding, "summary"),
                             details);
    return true;
}

bool fl_watch_finish(fl_watch *watch, GError **error)
{
    g_async_queue_push(watch->stop_requests, watch);
    g_thread_join(watch->thread);

    bool is_reported = !watch->failure && report(watch, error);
    if (watch->failure)
        g_propagate_prefixed_error(error, watch->failure, "watching the busy threads: ");
    g_async_queue_unref(watch->stop_requests);
    g_ptr_array_unref(watch->dump_texts);
    g_free(watch->status_url);
    g_free(watch);
    return is_reported;
}
