#include "containers/tighten.h"

#include "containers/counters.h"
#include "containers/kernel_file.h"
#include "lib/io.h"
#include "lib/text.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

/* A target keeps its own period, which a quota is a share of. */
static int64_t period_of(const fl_cgroup *cgroup)
{
    g_autofree char *text =
        fl_cgroup_read(cgroup, FL_CPU, cgroup->version == 2 ? "cpu.max" : "cpu.cfs_period_us");
    const char *space = text ? strchr(text, ' ') : NULL;

    return text ? g_ascii_strtoll(space ? space : text, NULL, 10) : 0;
}

GArray *fl_tighten_settings(const fl_cgroup *cgroup, const struct fl_limits *limits)
{
    const char *const asked[] = {
        limits->cpu_request_milli ? "cpu.shares" : "",
        limits->cpu_request_milli ? "cpu.weight" : "",
        limits->cpu_limit_milli ? "cpu.max" : "",
        "cpu.cfs_quota_us",
        "memory.limit_in_bytes",
        "memory.max",
        "pids.max",
        NULL,
    };
    struct fl_limits fitted = *limits;

    fitted.cpu_period_usec = period_of(cgroup);
    GArray *settings = fl_limits_settings(&fitted, cgroup->version);
    for (guint i = settings->len; i > 0; i--)
        if (!g_strv_contains(asked, g_array_index(settings, struct fl_setting, i - 1).file))
            g_array_remove_index(settings, i - 1);
    return settings;
}

GArray *fl_tighten_present_settings(const fl_cgroup *cgroup, const struct fl_limits *limits)
{
    GArray *settings = fl_tighten_settings(cgroup, limits);

    for (guint i = 0; i < settings->len; i++) {
        struct fl_setting *setting = &g_array_index(settings, struct fl_setting, i);
        g_free(setting->value);
        setting->value = fl_cgroup_read(cgroup, setting->controller, setting->file);
    }
    return settings;
}

bool fl_tighten_check(const fl_cgroup *cgroup, const struct fl_limits *limits, GError **error)
{
    g_autoptr(GArray) settings = fl_tighten_settings(cgroup, limits);

    for (guint i = 0; i < settings->len; i++) {
        const struct fl_setting *setting = &g_array_index(settings, struct fl_setting, i);
        const char *folder = cgroup->folders[setting->controller];
        if (!folder)
            return fl_unsupported(
                error,
                "it has no %s cgroup to itself, so a limit would bind others too; "
                "give it one, as systemd does for a unit with such a limit",
                fl_controller_name(setting->controller, cgroup->version));
        g_autofree char *path = g_build_filename(folder, setting->file, NULL);
        if (access(path, W_OK) < 0)
            return fl_unsupported(error, "cannot write %s (%s); run faultlab with sudo", path,
                                  g_strerror(errno));
    }
    return true;
}

/* "max" and -1 stand for no limit. */
static double amount_in(const char *text)
{
    return g_ascii_isdigit(text[0]) ? g_ascii_strtod(text, NULL) : INFINITY;
}

static bool check_is_tighter(const fl_cgroup *cgroup, const struct fl_setting *setting,
                             GError **error)
{
    g_autofree char *old = fl_cgroup_read(cgroup, setting->controller, setting->file);

    if (!old)
        return fl_fail(error, "its %s cannot be read", setting->file);
    if (amount_in(setting->value) >= amount_in(old))
        return fl_fail(error, "its %s is %s, so %s would not tighten it; ask for less",
                       setting->file, old, setting->value);
    /* v1 would refuse this too, while v2 would kill the service on the spot. */
    return setting->controller != FL_MEMORY ||
           !(fl_counters_anon_bytes(cgroup) > amount_in(setting->value)) ||
           fl_fail(error, "it already holds more memory than memory_limit, and could only be "
                          "killed; raise that");
}

/* Tells a cgroup from a later one of the same name, and our view of the tree from another's. */
static char *identity_of(const char *folder)
{
    struct stat status;

    return stat(folder, &status) < 0
               ? NULL
               : g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

static bool journal_setting(const fl_cgroup *cgroup, const struct fl_setting *setting,
                            fl_journal *journal, GError **error)
{
    const char *folder = cgroup->folders[setting->controller];
    g_autoptr(cJSON) entry = fl_change_new(FL_CHANGE_LIMIT, folder, setting->file);
    g_autofree char *old = fl_read_kernel_file(folder, setting->file);
    g_autofree char *top = fl_cgroup_top(folder);
    g_autofree char *identity = identity_of(folder);
    g_autofree char *top_identity = identity_of(top);

    if (!old || !identity)
        return fl_fail(error, "its cgroup %s has gone", folder);
    fl_json_put_text(entry, "old", old);
    fl_json_put_text(entry, "new", setting->value);
    fl_json_put_text(entry, "identity", identity);
    fl_json_put_text(entry, "top", top);
    fl_json_put_text(entry, "top_identity", top_identity);
    return fl_journal_add(journal, entry, error);
}

static bool write_setting(const fl_cgroup *cgroup, const struct fl_setting *setting,
                          cJSON *read_back, GError **error)
{
    g_autoptr(GError) failure = NULL;

    if (fl_setting_apply(setting, cgroup, read_back, &failure))
        return true;
    if (fl_streq(setting->file, "cpu.cfs_quota_us"))
        return fl_fail(error, "cgroup v1 refuses a CPU limit below a child's or above a parent's; "
                              "for a pod, name its container's cgroup or pid");
    return fl_fail(error, "%s", failure->message);
}

GArray *fl_tighten(const fl_cgroup *cgroup, const struct fl_limits *limits, fl_journal *journal,
                   cJSON *read_back, GError **error)
{
    g_autoptr(GArray) settings = fl_tighten_settings(cgroup, limits);
    const struct fl_setting *each = (const void *)settings->data;

    for (guint i = 0; i < settings->len; i++)
        if (!check_is_tighter(cgroup, &each[i], error))
            return NULL;
    for (guint i = 0; i < settings->len; i++)
        if ((journal && !journal_setting(cgroup, &each[i], journal, error)) ||
            !write_setting(cgroup, &each[i], read_back, error))
            return NULL;
    return g_steal_pointer(&settings);
}

const char *fl_tighten_find_change(const fl_cgroup *cgroup, const GArray *settings)
{
    for (guint i = 0; i < settings->len; i++) {
        const struct fl_setting *setting = &g_array_index(settings, struct fl_setting, i);
        g_autofree char *now = fl_cgroup_read(cgroup, setting->controller, setting->file);
        if (now && !fl_streq(now, setting->value))
            return setting->file;
    }
    return NULL;
}

bool fl_tighten_undo(const cJSON *entry, GError **error)
{
    const char *folder = fl_json_string(entry, "path");
    const char *file = fl_json_string(entry, "detail");
    const char *old = fl_json_string(entry, "old");
    const char *top = fl_json_string(entry, "top");

    if (!old || !top || !fl_json_string(entry, "new") || !fl_json_string(entry, "identity"))
        return fl_fail(error, FL_CHANGE_DAMAGED);
    g_autofree char *identity = identity_of(folder);
    g_autofree char *top_identity = identity_of(top);
    if (!fl_streq(identity, fl_json_string(entry, "identity")))
        return fl_streq(top_identity, fl_json_string(entry, "top_identity")) ||
               fl_fail(error,
                       "%s/%s is out of sight from here, and should go back to %s; run `faultlab "
                       "clean` on the host",
                       folder, file, old);
    g_autofree char *now = fl_read_kernel_file(folder, file);
    return !fl_streq(now, fl_json_string(entry, "new")) ||
           fl_write_kernel_file(folder, file, old) || errno == ENOENT || errno == ENODEV ||
           fl_fail_errno(error, "cannot put %s/%s back to %s", folder, file, old);
}
