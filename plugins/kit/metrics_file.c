#include "plugins/kit/metrics_file.h"

#include "lib/io.h"

#include <fcntl.h>
#include <sys/stat.h>

/* The folder is the workload's alone, so the file can be open to whichever user it runs as. */
char *fl_metrics_file_create(const struct fl_trial *trial, const char *name, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.metrics", trial->trial_dir, name);
    fl_auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd >= 0 && fchmod(fd, 0666) == 0)
        return g_strconcat(FL_METRICS_VARIABLE "=", path, NULL);
    (void)fl_fail_errno(error, "cannot create %s", path);
    return NULL;
}

GString *fl_metrics_file_read(const char *variable, const struct fl_process *program,
                              GError **error)
{
    const char *path = variable + strlen(FL_METRICS_VARIABLE "=");
    GString *text = fl_read_regular(path, FL_MIB, error);

    if (!text) {
        g_prefix_error(error, FL_METRICS_VARIABLE ": ");
        return NULL;
    }
    /* A kill can tear the last line, and "p99 12" must not stand for "p99 1200". */
    if (program->exit_code > 128) {
        const char *last_newline = memrchr(text->str, '\n', text->len);
        g_string_truncate(text, last_newline ? (size_t)(last_newline - text->str) : 0);
    }
    return text;
}
