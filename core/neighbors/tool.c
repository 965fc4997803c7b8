#include "core/neighbors/tool.h"

#include "containers/ownership.h"
#include "lib/io.h"
#include "lib/text.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

const struct fl_tool *const fl_tools[] = {&fl_tool_fio, &fl_tool_stress_ng, NULL};
const char *const fl_tool_names[] = {"fio", "stress-ng", NULL};

const struct fl_tool *fl_tool_named(const char *name)
{
    const struct fl_tool *const *tool = fl_tools;

    while (*tool && !fl_streq((*tool)->name, name))
        tool++;
    return *tool;
}

const struct fl_tool *fl_tool_of(const cJSON *neighbor)
{
    return fl_tool_named(fl_json_string(neighbor, "tool"));
}

void fl_tool_add_number(GStrvBuilder *argv, const char *name, double number)
{
    g_autofree char *argument = g_strdup_printf("--%s=%.0f", name, ceil(number));

    g_strv_builder_add(argv, argument);
}

/* Only names and words from the tool's own table, and plain numbers, reach the command line. */
GStrv fl_tool_command(const struct fl_tool *tool, const char *program,
                      const struct fl_tool_job *job)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

    g_strv_builder_add(argv, program);
    tool->add_arguments(job, argv);
    for (const struct fl_field *option = tool->options; option->name; option++) {
        const cJSON *value = fl_json_get(job->options, option->name);
        if (cJSON_IsNumber(value)) {
            fl_tool_add_number(argv, option->name, value->valuedouble);
        } else if (value) {
            g_autofree char *word = g_strdup_printf("--%s=%s", option->name, value->valuestring);
            g_strv_builder_add(argv, word);
        }
    }
    return g_strv_builder_end(argv);
}

void fl_tool_put_figure(cJSON *figures, const char *name, double value)
{
    if (isfinite(value) && value >= 0)
        fl_json_put_number(figures, name, value);
}

bool fl_tool_make_file(const char *folder, int64_t size_bytes, const fl_user *owner,
                       bool (*is_cancelled)(void *data), void *data, GError **error)
{
    g_autofree char *path = g_build_filename(folder, FL_TOOL_FILE, NULL);
    g_autofree char *zeros = g_malloc0(FL_MIB);
    fl_auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool is_written = fd >= 0;

    for (int64_t left = size_bytes; is_written && left > 0; left -= (int64_t)FL_MIB)
        is_written = !is_cancelled(data) && fl_write_all(fd, zeros, MIN((size_t)left, FL_MIB));
    if (!is_written || fsync(fd) < 0)
        return fl_fail_errno(error, "cannot write its file");
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    fl_user_give(owner, fd);
    return true;
}
