#include "plugins/service/inside.h"

#include "lib/jvm/pools.h"
#include "lib/text.h"
#include "plugins/kit/attach.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/processes.h"
#include "plugins/kit/usage.h"

#include <math.h>

#define AGENT_JAR "service.jar"

static bool has_mapped(int pid, const char *library)
{
    g_autofree char *path = fl_process_find_mapping(pid, library);

    return path != NULL;
}

const struct fl_process *inside_find_jvm(const struct fl_server *server, int listener_pid)
{
    g_autoptr(GArray) pids = fl_processes_list(server->trial);
    double best_rank = 0;
    int best = 0;
    int count = 0;

    for (guint i = 0; i < pids->len; i++) {
        int pid = g_array_index(pids, int, i);
        if (!has_mapped(pid, FL_JVM_LIBRARY))
            continue;
        double rank = pid == listener_pid ? INFINITY : fl_process_count_threads(pid);
        best = rank > best_rank ? pid : best;
        best_rank = fmax(best_rank, rank);
        count++;
    }
    if (count > 1)
        fl_server_note(server,
                       "the service runs several JVMs. The JVM's figures are of the one %s.",
                       isinf(best_rank) ? "that listens" : "with the most threads");
    return best ? server->host->descendant(server->process, best) : NULL;
}

static bool mentions(int pid, const char *file, const char *text)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, file);
    g_autofree char *words = NULL;
    size_t size = 0;

    return g_file_get_contents(path, &words, &size, NULL) &&
           memmem(words, size, text, strlen(text));
}

/* Asking one that will not answer takes half a minute, and puts a thread dump in its log. */
bool inside_is_open(const struct fl_process *jvm)
{
    static const char closing[] = "-XX:+DisableAttachMechanism";

    return !has_mapped(jvm->pid, "/libj9vm") && fl_attach_has_room(jvm) &&
           !mentions(jvm->pid, "cmdline", closing) && !mentions(jvm->pid, "environ", closing);
}

static double number_in_answer(const struct fl_process *jvm, const char *command, const char *label)
{
    g_autofree char *answer = fl_attach_jcmd(jvm, command, NULL);
    const char *found = answer ? strstr(answer, label) : NULL;

    return found ? (double)g_ascii_strtoll(found + strlen(label), NULL, 10) : NAN;
}

/* JDK 8 has no VM.info. Later ones warn of agents, and may lack the module for them. */
static double count_cpus(const struct fl_trial *trial, const struct fl_process *jvm)
{
    g_autofree char *jar = g_build_filename(trial->plugin_dir, AGENT_JAR, NULL);
    double cpus = number_in_answer(jvm, "VM.info", "(initial active ");

    return isnan(cpus) && fl_attach_load_agent(jvm, jar, NULL)
               ? number_in_answer(jvm, "VM.system_properties", "\nfaultlab.cpus=")
               : cpus;
}

static bool record_pools(const struct fl_server *server, const struct fl_process *jvm,
                         GError **error)
{
    g_autofree char *text = fl_dumper_keep_threads(server->host, server->trial, jvm, error);
    g_autoptr(GPtrArray) dumps = fl_dumps_new();

    if (!text)
        return false;
    fl_dumps_parse(dumps, FL_DUMPER_THREADS, text, strlen(text));
    g_autoptr(cJSON) pools = dumps->len ? fl_pools_count_by_label(dumps->pdata[0]) : NULL;
    FL_JSON_EACH (pool, pools) {
        g_autofree char *metric = g_strconcat("threads.", pool->string, NULL);
        server->host->number(metric, pool->valuedouble);
    }
    return true;
}

bool inside_observe(const struct fl_server *server, const struct fl_process *jvm, GError **error)
{
    const struct fl_trial *trial = server->trial;
    const char *obstacle = jvm ? "its JVM takes no diagnostic commands" : "it runs no JVM";

    if (!jvm || !inside_is_open(jvm)) {
        if (trial->jvm_args[0])
            return fl_fail(error,
                           "nothing shows that jvm_args took effect in the service, as %s; "
                           "remove them%s",
                           obstacle,
                           jvm ? ", or -XX:+DisableAttachMechanism or a read-only /tmp" : "");
        if (jvm)
            fl_server_note(server, "the JVM takes no diagnostic commands, so its settings and "
                                   "threads are unknown.");
        else if (trial->java_home)
            server->host->note("The service runs no JVM, so the JDK had no effect.");
        return true;
    }
    if (!fl_jvm_observe(server->host, trial, jvm, &server->port, NULL, error) ||
        !record_pools(server, jvm, error))
        return false;
    fl_record_if_known(server->host, "cpus_seen", count_cpus(trial, jvm));
    return true;
}
