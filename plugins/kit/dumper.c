#include "plugins/kit/dumper.h"

#include "lib/io.h"
#include "lib/jvm/connections.h"
#include "lib/jvm/locks.h"
#include "lib/jvm/waits.h"
#include "plugins/kit/attach.h"

struct fl_dumper {
    const struct fl_host *host;
    const struct fl_trial *trial;
    const struct fl_process *jvm;
    const struct fl_dumping *dumping;
    GPtrArray *texts;
    double next_dump;
    bool lists_owners;
};

fl_dumper *fl_dumper_new(const struct fl_host *host, const struct fl_trial *trial,
                         const struct fl_process *jvm, const struct fl_dumping *dumping)
{
    fl_dumper dumper = {host, trial, jvm, dumping, .texts = g_ptr_array_new_with_free_func(g_free)};

    return g_memdup2(&dumper, sizeof dumper);
}

void fl_dumper_free(fl_dumper *dumper)
{
    if (dumper)
        g_ptr_array_unref(dumper->texts);
    g_free(dumper);
}

static bool needs_owners(const char *text)
{
    g_autoptr(GPtrArray) dumps = fl_dumps_new();

    fl_dumps_parse(dumps, "dump", text, strlen(text));
    return dumps->len && fl_waits_need_owners(dumps->pdata[0]);
}

/* Only -l names who holds a java.util.concurrent lock, but it stops the JVM to walk its heap. */
static char *take_dump(fl_dumper *dumper, GError **error)
{
    if (!dumper->lists_owners) {
        g_autofree char *text = fl_attach_jcmd(dumper->jvm, "Thread.print", error);
        if (!text || !needs_owners(text))
            return g_steal_pointer(&text);
        dumper->lists_owners = true;
    }
    return fl_attach_jcmd(dumper->jvm, "Thread.print -l", error);
}

bool fl_dumper_look(fl_dumper *dumper, bool is_stalled, GError **error)
{
    if ((!is_stalled && dumper->texts->len == 0) || dumper->texts->len >= dumper->dumping->dumps ||
        fl_now() < dumper->next_dump)
        return true;
    char *text = take_dump(dumper, error);
    if (text)
        g_ptr_array_add(dumper->texts, text);
    dumper->next_dump = fl_now() + dumper->dumping->interval_seconds;
    return text != NULL;
}

static bool attach(const struct fl_host *host, const struct fl_trial *trial, const char *name,
                   const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(trial->trial_dir, name, NULL);

    return g_file_set_contents(path, text, -1, error) &&
           (host->attach(name, path) || fl_fail(error, "cannot store %s", name));
}

char *fl_dumper_keep_threads(const struct fl_host *host, const struct fl_trial *trial,
                             const struct fl_process *jvm, GError **error)
{
    g_autofree char *text = fl_attach_jcmd(jvm, "Thread.print", error);

    return text && attach(host, trial, FL_DUMPER_THREADS, text, error) ? g_steal_pointer(&text)
                                                                       : NULL;
}

static void record_finding(const struct fl_host *host, const cJSON *finding)
{
    g_autofree char *details =
        finding ? cJSON_PrintUnformatted(fl_json_get(finding, "details")) : NULL;

    if (finding)
        host->finding(fl_json_string(finding, "kind"), fl_json_string(finding, "summary"), details);
}

bool fl_dumper_report(const fl_dumper *dumper, GError **error)
{
    g_autoptr(GPtrArray) dumps = fl_dumps_new();

    for (guint i = 0; i < dumper->texts->len; i++) {
        g_autofree char *name = g_strdup_printf("dump-%u.txt", i + 1);
        const char *text = dumper->texts->pdata[i];
        if (!attach(dumper->host, dumper->trial, name, text, error))
            return false;
        fl_dumps_parse(dumps, name, text, strlen(text));
    }

    g_autoptr(cJSON) starvation = fl_connections_finding(dumps);
    g_autoptr(cJSON) jam = fl_locks_finding(dumps);
    if (starvation)
        dumper->host->number("connection_waiters",
                             fl_json_number(fl_json_get(starvation, "details"), "waiters", 0));
    record_finding(dumper->host, starvation);
    record_finding(dumper->host, jam);
    return true;
}
