#include "containers/scope.h"

#include "containers/hierarchy.h"
#include "lib/io.h"
#include "lib/process.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#define UNIT_PREFIX "faultlab-scope-"
/* Later systemds would expand ${...} in our arguments. Those before 254 refuse the option. */
#define KEEP_DOLLARS "--expand-environment=no"

static const double SYSTEMD_TIMEOUT_SECONDS = 60;

/* The limits that moving to a scope would otherwise escape. */
struct ceiling {
    double memory_bytes;
    double tasks;
    double cpus;
};

bool fl_scope_would_help(const fl_cgroup *own)
{
    unsigned wanted = FL_BIT(FL_CPU) | FL_BIT(FL_CPUSET) | FL_BIT(FL_MEMORY) | FL_BIT(FL_PIDS);

    return own->version == 2 && geteuid() == 0 &&
           g_file_test("/run/systemd/system", G_FILE_TEST_IS_DIR) &&
           !strstr(own->folders[FL_CPUACCT], "/" UNIT_PREFIX) &&
           !fl_hierarchy_check(own, wanted, NULL);
}

/* "max" or no file is no limit. A second number, as in cpu.max, is a period to divide by. */
static double read_limit(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *text = fl_read_kernel_file(path);
    char *rest;

    if (!text || !g_ascii_isdigit(text[0]))
        return INFINITY;
    double limit = g_ascii_strtod(text, &rest);
    return *rest ? limit / g_ascii_strtod(rest, NULL) : limit;
}

/* The scope joins our slice, and takes on the limits of the units between that and us. */
static void add_placement(GStrvBuilder *argv, const char *own_folder)
{
    g_auto(GStrv) parts = g_strsplit(own_folder, "/", -1);
    g_autoptr(GString) folder = g_string_new(NULL);
    struct ceiling ceiling = {INFINITY, INFINITY, INFINITY};
    const char *slice = "-.slice";
    bool is_inside_unit = false;

    for (char **part = parts + 1; *part; part++) {
        g_string_append_printf(folder, "/%s", *part);
        if (!is_inside_unit && g_str_has_suffix(*part, ".slice")) {
            slice = *part;
            continue;
        }
        is_inside_unit = is_inside_unit || strchr(*part, '.');
        ceiling.memory_bytes = fmin(ceiling.memory_bytes, read_limit(folder->str, "memory.max"));
        ceiling.tasks = fmin(ceiling.tasks, read_limit(folder->str, "pids.max"));
        ceiling.cpus = fmin(ceiling.cpus, read_limit(folder->str, "cpu.max"));
    }

    g_autofree char *slice_option = g_strconcat("--slice=", slice, NULL);
    g_autofree char *memory = g_strdup_printf("--property=MemoryMax=%.0f", ceiling.memory_bytes);
    g_autofree char *tasks = g_strdup_printf("--property=TasksMax=%.0f", ceiling.tasks);
    g_autofree char *cpus = g_strdup_printf("--property=CPUQuota=%.1f%%", ceiling.cpus * 100);
    g_strv_builder_add(argv, slice_option);
    g_strv_builder_add(argv, isfinite(ceiling.tasks) ? tasks : "--property=TasksMax=infinity");
    if (isfinite(ceiling.memory_bytes))
        g_strv_builder_add(argv, memory);
    if (isfinite(ceiling.cpus))
        g_strv_builder_add(argv, cpus);
}

static GStrv scope_command(const fl_cgroup *own, const char *option, const char *program,
                           const char *const *arguments)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_autofree char *unit = g_strdup_printf("--unit=" UNIT_PREFIX "%08x", g_random_int());

    g_strv_builder_add_many(argv, "systemd-run", "--scope", "--quiet", "--collect", unit,
                            "--property=Delegate=yes", option, NULL);
    add_placement(argv, own->folders[FL_CPUACCT]);
    g_strv_builder_add_many(argv, "--", program, NULL);
    g_strv_builder_addv(argv, (const char **)arguments);
    return g_strv_builder_end(argv);
}

static int try_command(const void *argv)
{
    dup2(FL_KEPT_FD, STDERR_FILENO);
    execvp(*(char *const *)argv, argv);
    return fl_process_answer(g_strerror(errno), EXIT_FAILURE);
}

/* systemd-run exits 1 when it fails, which would read as `not_met`. So rehearse first. */
static bool rehearse(const fl_cgroup *own, const char *option, GError **error)
{
    g_auto(GStrv) command = scope_command(own, option, "true", (const char *[]){NULL});
    g_autofree char *answer = fl_process_ask(try_command, command, SYSTEMD_TIMEOUT_SECONDS, error);

    return answer != NULL;
}

bool fl_scope_enter(const fl_cgroup *own, const char *const *argv, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    g_autoptr(GError) refusal = NULL;

    if (!self)
        return false;
    const char *option = rehearse(own, KEEP_DOLLARS, NULL) ? KEEP_DOLLARS : NULL;
    if (!option && !rehearse(own, NULL, &refusal))
        return fl_unsupported(error,
                              "systemd-run gave faultlab no cgroup of its own (%s); give it an "
                              "empty one with `--cgroup-parent FOLDER`",
                              refusal->message);
    g_auto(GStrv) command = scope_command(own, option, self, argv + 1);
    execvp(command[0], command);
    return fl_fail_errno(error, "cannot start systemd-run");
}
