#include "plugins/jvm-ergonomics/decisions.h"

#include "lib/io.h"
#include "lib/jvm/flags.h"
#include "plugins/kit/jvm.h"
#include "plugins/kit/metric_lines.h"

#include <unistd.h>

char *decisions_agent_option(const struct fl_trial *trial)
{
    g_autofree char *consulted = fl_jvm_consulted_flags();
    GString *option = g_string_new(NULL);

    g_string_printf(option, "-javaagent:%s/" AGENT_JAR "=%s", trial->plugin_dir, consulted);
    for (const char *const *argument = trial->jvm_args; *argument; argument++) {
        g_autofree char *flag = fl_jvm_flag_name(*argument);
        if (flag)
            g_string_append_printf(option, ",%s", flag);
    }
    g_string_append_printf(option, ":%s", trial->trial_dir);
    return g_string_free(option, false);
}

bool decisions_exist(const struct fl_trial *trial)
{
    g_autofree char *path = g_build_filename(trial->trial_dir, "counts", NULL);

    return access(path, F_OK) == 0;
}

static GString *read_part(const struct fl_trial *trial, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(trial->trial_dir, name, NULL);

    return fl_read_regular(path, FL_MIB, error);
}

bool decisions_record(const struct fl_host *host, const struct fl_trial *trial, GError **error)
{
    g_autoptr(GString) listing = read_part(trial, "flags", error);
    g_autoptr(GString) arguments = listing ? read_part(trial, "arguments", error) : NULL;
    g_autoptr(GString) counts = arguments ? read_part(trial, "counts", error) : NULL;

    return counts && fl_metric_lines_record(host, counts, "the agent's counts", error) &&
           fl_jvm_review(host, trial, listing->str, arguments->str, trial->jvm_args, error);
}
