#include "plugins/kit/jvm.h"

#include "lib/jvm/collectors.h"
#include "lib/jvm/final_flags.h"
#include "lib/rooted.h"
#include "lib/text.h"
#include "plugins/kit/attach.h"
#include "plugins/kit/notes.h"
#include "plugins/kit/processes.h"

#include <sys/stat.h>

static bool is_same_file(const char *left_path, const char *right_path)
{
    struct stat left;
    struct stat right;

    return stat(left_path, &left) == 0 && stat(right_path, &right) == 0 &&
           left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}

bool fl_jvm_check_identity(const struct fl_trial *trial, const struct fl_process *jvm,
                           GError **error)
{
    if (!trial->java_home)
        return true;

    g_autofree char *link = g_strdup_printf("/proc/%d/exe", jvm->pid);
    g_autofree char *program = g_file_read_link(link, error);
    g_autofree char *library = fl_process_find_mapping(jvm->pid, FL_JVM_LIBRARY);
    g_autofree char *home = g_strconcat(trial->java_home, "/", NULL);
    g_autofree char *chosen = fl_rooted_locate(jvm->root, trial->java);

    /* A launcher such as jsvc has the library alone. Under chroot, paths are those outside. */
    return program &&
           ((library && g_str_has_prefix(library, home)) ||
            is_same_file(link, trial->image_dir ? chosen : trial->java) ||
            fl_fail(error,
                    "the JVM that runs is %s, not the chosen one in %s. Start it from JAVA_HOME or "
                    "PATH, or name its home in \"jdk\"",
                    program, trial->java_home));
}

static char *arguments_in(const char *command_line)
{
    static const char opening[] = "jvm_args: ";
    const char *start = strstr(command_line, opening);
    const char *end = start ? strstr(start, "\njava_command: ") : NULL;

    if (!end)
        return g_strdup("");
    start += strlen(opening);
    return g_strndup(start, (size_t)(end - start));
}

static void record_flag(const struct fl_host *host, const char *metric, GHashTable *flags,
                        const char *flag)
{
    const char *text = g_hash_table_lookup(flags, flag);
    double value;

    if (text && fl_parse_decimal(text, &value))
        host->number(metric, value);
}

static void record_flags(const struct fl_host *host, GHashTable *flags)
{
    if (fl_jvm_collector(flags))
        host->text("collector", fl_jvm_collector(flags));
    record_flag(host, "gc_threads", flags, "ParallelGCThreads");
    record_flag(host, "compiler_threads", flags, "CICompilerCount");
    record_flag(host, "max_heap", flags, "MaxHeapSize");
}

char *fl_jvm_consulted_flags(void)
{
    GString *names = g_string_new("ParallelGCThreads,CICompilerCount,MaxHeapSize,G1HeapRegionSize");

    for (const struct fl_collector *collector = fl_collectors; collector->name; collector++)
        g_string_append_printf(names, ",%s", collector->flag);
    return g_string_free(names, false);
}

bool fl_jvm_review(const struct fl_host *host, const struct fl_trial *trial, const char *listing,
                   const char *arguments, const char *const *options, GError **error)
{
    g_autoptr(GHashTable) flags = fl_jvm_flags_parse(listing);
    struct fl_jvm_settings jvm = {.flags = flags, .arguments = arguments};
    const char *surprise = fl_jvm_explain_small_heap(&jvm);

    if (trial->java_version)
        fl_jdk_version_parse(trial->java_version, &jvm.version);
    record_flags(host, flags);
    if (surprise)
        fl_note_on_arm(host, trial, "%s", surprise);
    return fl_jvm_check_options(options, &jvm, error);
}

bool fl_jvm_observe(const struct fl_host *host, const struct fl_trial *trial,
                    const struct fl_process *jvm, const fl_port *port,
                    const char *const *own_options, GError **error)
{
    if (!fl_jvm_check_identity(trial, jvm, error))
        return false;
    g_autofree char *listing = fl_attach_jcmd(jvm, "VM.flags -all", error);
    g_autofree char *command_line = listing ? fl_attach_jcmd(jvm, "VM.command_line", error) : NULL;
    if (!command_line)
        return false;

    g_autofree char *arguments = arguments_in(command_line);
    g_auto(GStrv) jvm_args =
        port ? fl_port_expand_all(port, trial->jvm_args) : g_strdupv((GStrv)trial->jvm_args);
    /* Apart, so that one of the plugin's options cannot excuse one of jvm_args that it overrides.
     */
    return fl_jvm_review(host, trial, listing, arguments, (const char *const *)jvm_args, error) &&
           (!own_options || fl_jvm_review(host, trial, listing, arguments, own_options, error));
}
