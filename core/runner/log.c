#include "core/runner/log.h"

#include "lib/io.h"
#include "lib/secrets.h"

#include <unistd.h>

enum {
    LAST_LINES = 8,
    LAST_BYTES = 1200,
};

struct fl_log {
    int fd;
    const GPtrArray *secrets;
    struct fl_log_budget *budget;
    GString *unmasked;
    GString *tail; /* NULL until the head is full. It holds up to twice `tail_bytes`. */
    size_t tail_bytes;
    size_t dropped_bytes;
};

struct fl_log_budget fl_log_budget_for_trial(void)
{
    /* The last MiB is for the lines that mark the cuts. */
    return (struct fl_log_budget){.head_bytes = 47 * FL_MIB, .tail_bytes = 16 * FL_MIB};
}

fl_log *fl_log_new(int fd, const GPtrArray *secrets, struct fl_log_budget *budget)
{
    fl_log *log = g_new0(fl_log, 1);

    log->fd = fd;
    log->secrets = secrets;
    log->budget = budget;
    log->unmasked = g_string_new(NULL);
    return log;
}

static bool put(const fl_log *log, const char *data, size_t size, GError **error)
{
    return fl_write_all(log->fd, data, size) || fl_fail_errno(error, "cannot store the output");
}

static void trim_tail(fl_log *log)
{
    size_t excess = log->tail->len - MIN(log->tail->len, log->tail_bytes);

    g_string_erase(log->tail, 0, (gssize)excess);
    log->dropped_bytes += excess;
}

static bool store_pending(fl_log *log, bool is_end, GError **error)
{
    g_autoptr(GString) masked = g_string_new(NULL);

    fl_secrets_mask_stream(log->secrets, log->unmasked, masked, is_end);
    size_t head = MIN(masked->len, log->budget->head_bytes);
    log->budget->head_bytes -= head;
    if (head < masked->len) {
        /* Each log that overflows takes half of what is left, so the sum stays bounded. */
        if (!log->tail) {
            log->tail = g_string_new(NULL);
            log->tail_bytes = log->budget->tail_bytes /= 2;
        }
        g_string_append_len(log->tail, masked->str + head, (gssize)(masked->len - head));
        if (log->tail->len > 2 * log->tail_bytes)
            trim_tail(log);
    }
    return put(log, masked->str, head, error);
}

bool fl_log_write(fl_log *log, const char *data, size_t size, GError **error)
{
    g_string_append_len(log->unmasked, data, (gssize)size);
    return store_pending(log, false, error);
}

static bool store_tail(fl_log *log, GError **error)
{
    trim_tail(log);
    g_autofree char *mark =
        g_strdup_printf("\n[faultlab left out %zu bytes here]\n", log->dropped_bytes);
    return (!log->dropped_bytes || put(log, mark, strlen(mark), error)) &&
           put(log, log->tail->str, log->tail->len, error);
}

bool fl_log_finish(fl_log *log, GError **error)
{
    bool is_stored = store_pending(log, true, error) && (!log->tail || store_tail(log, error));

    fl_close(&log->fd);
    g_string_free(log->unmasked, true);
    if (log->tail)
        g_string_free(log->tail, true);
    g_free(log);
    return is_stored;
}

char *fl_log_last_lines(int fd)
{
    off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
    char buffer[LAST_BYTES];
    ssize_t count = size > 0 ? pread(fd, buffer, sizeof buffer, MAX(size - LAST_BYTES, 0)) : 0;
    g_autofree char *text = g_strchomp(g_utf8_make_valid(buffer, MAX(count, 0)));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint line_count = g_strv_length(lines);

    return g_strjoinv("\n", lines + (line_count > LAST_LINES ? line_count - LAST_LINES : 0));
}
