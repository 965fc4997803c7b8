#include "core/images/errand.h"

#include "containers/child.h"
#include "lib/io.h"
#include "lib/text.h"
#include "lib/units.h"

#include <sys/mman.h>
#include <unistd.h>

static const double POLL_SECONDS = 0.05;

enum {
    COMPLAINT_CHARACTERS_MAX = 600
};

/* Ours, for its proxies and certificates, but with the logins of the user behind sudo. */
static GStrv build_environment(const struct fl_errand *errand)
{
    g_autofree char *session = g_strdup_printf("/run/user/%u", errand->user->uid);
    const char *const variables[][2] = {
        {"HOME", errand->user->home},
        {"TMPDIR", errand->folder},
        /* These two keep skopeo's notes on blobs off the host, also as root. */
        {"XDG_DATA_HOME", errand->folder},
        {"_CONTAINERS_ROOTLESS_UID", "1"},
    };
    GStrv env = g_get_environ();

    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        env = g_environ_setenv(env, variables[i][0], variables[i][1], true);
    if (fl_user_is_current(errand->user))
        return env;
    return g_environ_setenv(env, "XDG_RUNTIME_DIR",
                            g_file_test(session, G_FILE_TEST_IS_DIR) ? session : errand->folder,
                            true);
}

static bool await_end(const struct fl_errand *errand, const fl_child *child, GError **error)
{
    double deadline = fl_now() + errand->timeout_seconds;
    g_autofree char *span = fl_format_span(errand->timeout_seconds);

    while (!fl_wait_readable(child->channel_fd, fl_now() + POLL_SECONDS)) {
        if (errand->yard->is_aborted(errand->yard->data))
            return fl_fail(error, "the run was aborted");
        if (fl_now() > deadline)
            return fl_fail(error, "it had not finished after %s", span);
    }
    return true;
}

/* The last line holds the cause: skopeo's in msg="...", and umoci's after a mark. */
static bool pass_on_complaint(int fd, int exit_code, GError **error)
{
    lseek(fd, 0, SEEK_SET);
    g_autoptr(GString) output = fl_read_all(fd, "its output", FL_MIB, NULL);
    g_auto(GStrv) parts =
        g_regex_split(fl_pattern("(?m)^(?:.*? msg=\"|[^A-Za-z\\n]*+)(.+?)\"?\\s*\\z"),
                      output ? output->str : "", 0);

    if (g_strv_length(parts) < 2)
        return fl_fail(error, "it exited with status %d", exit_code);
    g_autofree char *unquoted = g_strcompress(parts[1]);
    g_autofree char *complaint = fl_clip(g_strstrip(unquoted), COMPLAINT_CHARACTERS_MAX);
    return fl_fail(error, "%s", complaint);
}

bool fl_errand_run(const struct fl_errand *errand, const char *const *argv, const char *output_path,
                   GError **error)
{
    fl_auto_close int complaints_fd = memfd_create("complaints", MFD_CLOEXEC);
    g_auto(GStrv) env = build_environment(errand);

    unlink(output_path);
    fl_child *child = fl_child_start(&(struct fl_launch){(char *const *)argv, env, errand->folder,
                                                         errand->user, errand->cgroup,
                                                         complaints_fd, .stdout_path = output_path},
                                     -1, error);
    if (!child)
        return false;
    bool has_ended = await_end(errand, child, error);
    fl_child_kill(child, NULL);
    bool has_worked = has_ended && (child->exit_code == 0 ||
                                    pass_on_complaint(complaints_fd, child->exit_code, error));
    fl_child_free(child);
    return has_worked;
}
