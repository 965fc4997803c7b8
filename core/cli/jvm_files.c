#include "core/cli/jvm_files.h"

#include "core/cli/cli.h"
#include "lib/io.h"
#include "lib/jvm/dump.h"
#include "lib/jvm/pauses.h"
#include "lib/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct readers {
    fl_dump_reader *dumps;
    fl_gc_log *gc_log;
    size_t line_count;
};

static void read_line(const struct fl_log_line *line, void *data)
{
    struct readers *readers = data;

    readers->line_count = line->number;
    fl_dump_reader_read_line(line, readers->dumps);
    fl_gc_log_read_line(line, readers->gc_log);
}

static bool read_lines(struct readers *readers, const char *name, int fd, GError **error)
{
    g_autoptr(fl_log_lines) lines = fl_log_lines_new(read_line, readers);
    gssize count;

    do
        count = fl_log_lines_read(lines, name, fd, error);
    while (count > 0 && fl_dump_reader_check(readers->dumps, NULL));
    fl_log_lines_finish(lines);
    return count >= 0 && fl_dump_reader_check(readers->dumps, error);
}

static void add_gc_log(const struct fl_jvm_files *files, const char *name, fl_pauses *pauses,
                       const struct fl_gc_log_facts *facts)
{
    cJSON *log = fl_json_append_object(files->gc_logs);

    fl_json_put_text(log, "source", name);
    fl_json_put_text(log, "collector", facts->collector);
    fl_json_put_number(log, "torn_records", (double)facts->torn_records);
    if (fl_pauses_count(pauses) > 0 || !facts->has_collections)
        fl_pauses_describe(pauses, log);
    if (facts->allocation_stalls) {
        fl_json_put_number(log, "allocation_stalls", (double)facts->allocation_stalls);
        fl_json_put_number(log, "allocation_stall_max", facts->longest_stall_seconds);
    }
    if (facts->torn_records)
        g_ptr_array_add(files->warnings,
                        g_strdup_printf("%s, line %zu: this pause is cut short or mixed with other "
                                        "output, so it is left out; the file has %zu of these",
                                        name, facts->first_torn_line, facts->torn_records));
    if (facts->other_collector_line)
        g_ptr_array_add(files->warnings,
                        g_strdup_printf("%s, line %zu: a JVM with another collector starts here, "
                                        "and the figures mix both; split the file at this line",
                                        name, facts->other_collector_line));
}

static bool refuse_useless(const char *name, size_t line_count, GError **error)
{
    g_autofree char *place = line_count ? g_strdup_printf("up to its last line, %zu", line_count)
                                        : g_strdup("for it is empty");

    return fl_fail(error,
                   "%s: no thread dump in jstack's format and no HotSpot GC log, %s; take a dump "
                   "with `jcmd PID Thread.print -l` or `jstack -l PID`, or log collections with "
                   "`-Xlog:gc*:file=gc.log` (on JDK 8, `-Xloggc:gc.log -XX:+PrintGCDetails`)",
                   name, place);
}

static bool read_descriptor(const struct fl_jvm_files *files, const char *name, int fd,
                            GError **error)
{
    guint dumps_before = files->dumps->len;
    g_autoptr(fl_pauses) pauses = fl_pauses_new();
    struct readers readers = {.dumps = fl_dump_reader_new(files->dumps, name),
                              .gc_log = fl_gc_log_new(fl_pauses_add, pauses)};
    bool is_read = read_lines(&readers, name, fd, error);
    struct fl_gc_log_facts facts = fl_gc_log_finish(readers.gc_log);

    fl_dump_reader_finish(readers.dumps);
    if (!is_read)
        return false;
    if (!facts.has_header && fl_pauses_count(pauses) == 0)
        return files->dumps->len > dumps_before || refuse_useless(name, readers.line_count, error);
    add_gc_log(files, name, pauses, &facts);
    return true;
}

bool fl_jvm_files_read(const struct fl_jvm_files *files, const char *path, GError **error)
{
    if (fl_streq(path, FL_CLI_STDIN))
        return read_descriptor(files, "standard input", STDIN_FILENO, error);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fl_fail(error, "%s is a folder; name the files in it, as in %s/*", path, path);

    fl_auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return fl_fail(error, "cannot open %s: %s; name a thread dump or a log that you can read",
                       path, g_strerror(errno));
    return read_descriptor(files, path, fd, error);
}
