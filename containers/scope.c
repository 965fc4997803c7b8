#include "containers/scope.h"

#include "containers/ceiling.h"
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

bool fl_scope_would_help(const fl_cgroup *own)
{
    unsigned wanted = FL_BIT(FL_CPU) | FL_BIT(FL_CPUSET) | FL_BIT(FL_MEMORY) | FL_BIT(FL_PIDS);

    return own->version == 2 && geteuid() == 0 &&
           g_file_test("/run/systemd/system", G_FILE_TEST_IS_DIR) &&
           !strstr(own->folders[FL_CPUACCT], "/" UNIT_PREFIX) &&
           !fl_hierarchy_check(own, wanted, NULL);
}

/* Our cgroup's folders beneath its slice, outermost first. A scope leaves their limits behind. */
static GPtrArray *unit_folders(const fl_cgroup *own, char **ret_slice)
{
    g_auto(GStrv) parts = g_strsplit(own->folders[FL_CPUACCT], "/", -1);
    g_autoptr(GString) folder = g_string_new(NULL);
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    const char *slice = "-.slice";
    bool is_inside_unit = false;

    for (char **part = parts + 1; *part; part++) {
        g_string_append_printf(folder, "/%s", *part);
        if (!is_inside_unit && g_str_has_suffix(*part, ".slice")) {
            slice = *part;
            continue;
        }
        is_inside_unit = is_inside_unit || strchr(*part, '.');
        g_ptr_array_add(folders, g_strdup(folder->str));
    }
    if (ret_slice)
        *ret_slice = g_strdup(slice);
    return folders;
}

/* The file's text in the innermost folder where it has any, or NULL. */
static char *innermost(const GPtrArray *folders, const char *file)
{
    for (guint i = folders->len; i > 0; i--) {
        g_autofree char *text = fl_read_kernel_file(folders->pdata[i - 1], file);
        if (text && text[0])
            return g_steal_pointer(&text);
    }
    return NULL;
}

static double tightest(const GPtrArray *folders, const char *file)
{
    double limit = INFINITY;

    for (guint i = 0; i < folders->len; i++)
        limit = fmin(limit, fl_ceiling_read(folders->pdata[i], file));
    return limit;
}

G_GNUC_PRINTF(2, 3) static void add_option(GStrvBuilder *argv, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *option = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(argv, option);
}

/* The scope joins our slice, and takes on the limits of the units between that and us. */
static void add_placement(GStrvBuilder *argv, const fl_cgroup *own)
{
    static const char *const amounts[][2] = {{"memory.max", "MemoryMax"},
                                             {"memory.high", "MemoryHigh"},
                                             {"memory.swap.max", "MemorySwapMax"},
                                             {"pids.max", "TasksMax"}};
    static const char *const sets[][3] = {
        {"cpuset.cpus", "cpuset.cpus.effective", "AllowedCPUs"},
        {"cpuset.mems", "cpuset.mems.effective", "AllowedMemoryNodes"}};
    g_autofree char *slice = NULL;
    g_autoptr(GPtrArray) folders = unit_folders(own, &slice);
    double cpus = tightest(folders, "cpu.max");

    add_option(argv, "--slice=%s", slice);
    if (isinf(tightest(folders, "pids.max")))
        add_option(argv, "--property=TasksMax=infinity");
    if (isfinite(cpus))
        add_option(argv, "--property=CPUQuota=%.1f%%", cpus * 100);
    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++) {
        double amount = tightest(folders, amounts[i][0]);
        if (isfinite(amount))
            add_option(argv, "--property=%s=%.0f", amounts[i][1], amount);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        g_autofree char *wished = innermost(folders, sets[i][0]);
        g_autofree char *granted = wished ? innermost(folders, sets[i][1]) : NULL;
        if (granted)
            add_option(argv, "--property=%s=%s", sets[i][2], granted);
    }
}

static GStrv scope_command(const fl_cgroup *own, const char *option, const char *program,
                           const char *const *arguments)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_autofree char *unit = g_strdup_printf("--unit=" UNIT_PREFIX "%08x", g_random_int());

    g_strv_builder_add_many(argv, "systemd-run", "--scope", "--quiet", "--collect", unit,
                            "--property=Delegate=yes", option, NULL);
    add_placement(argv, own);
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

static bool check_no_io_limit(const fl_cgroup *own, GError **error)
{
    g_autoptr(GPtrArray) folders = unit_folders(own, NULL);
    g_autofree char *limit = innermost(folders, "io.max");

    return !limit || fl_unsupported(error, "a scope of its own would free faultlab from its unit's "
                                           "I/O limits; make it the only process of a unit that "
                                           "has `Delegate=yes`");
}

bool fl_scope_enter(const fl_cgroup *own, const char *const *argv, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    g_autoptr(GError) refusal = NULL;

    if (!self || !check_no_io_limit(own, error))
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
