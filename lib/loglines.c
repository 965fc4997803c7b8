#include "lib/loglines.h"

#include "lib/io.h"
#include "lib/json.h"
#include "lib/text.h"

#include <errno.h>
#include <unistd.h>

#define LINE_BYTES_MAX (8 * FL_MIB)
#define SYSLOG_TAB "#011"
#define NO_BREAK_SPACE "\xC2\xA0"
#define COLOR_START "\033["

struct fl_log_lines {
    fl_log_line_handler handle;
    void *data;
    GString *raw;
    GString *unwrapped[FL_LOG_STREAMS]; /* CRI splits a line over records, in each stream. */
    size_t number;
    bool follows_return;
    char head[8]; /* Enough to know a compressed file by. */
    size_t head_length;
};

fl_log_lines *fl_log_lines_new(fl_log_line_handler handle, void *data)
{
    fl_log_lines *lines = g_new(fl_log_lines, 1);

    *lines = (fl_log_lines){.handle = handle, .data = data, .raw = g_string_new(NULL)};
    for (int stream = 0; stream < FL_LOG_STREAMS; stream++)
        lines->unwrapped[stream] = g_string_new(NULL);
    return lines;
}

void fl_log_lines_free(fl_log_lines *lines)
{
    if (!lines)
        return;
    for (int stream = 0; stream < FL_LOG_STREAMS; stream++)
        g_string_free(lines->unwrapped[stream], true);
    g_string_free(lines->raw, true);
    g_free(lines);
}

static void append_bounded(GString *line, const char *bytes, size_t length)
{
    g_string_append_len(line, bytes, (gssize)MIN(length, LINE_BYTES_MAX - line->len));
}

static size_t color_code_length(const char *text)
{
    if (text[0] != COLOR_START[0] || text[1] != COLOR_START[1])
        return 0;
    size_t length = strlen(COLOR_START) + strspn(text + strlen(COLOR_START), G_CSET_DIGITS ";");
    return text[length] == 'm' ? length + 1 : 0;
}

/* Log viewers add colors, web pages swap spaces for no-break ones, and syslog spells out tabs. */
static void undo_decoration(char *text)
{
    char *tab = strstr(text, SYSLOG_TAB);
    char *from = strpbrk(text, "\033\xC2");
    char *to = from;

    /* Further on, as in a thread's name, "#011" is only a number. */
    if (tab && !memchr(text, '"', (size_t)(tab - text)))
        memset(tab, ' ', strlen(SYSLOG_TAB));
    if (!from)
        return;
    while (*from) {
        size_t color = color_code_length(from);
        if (color) {
            from += color;
        } else if (strncmp(from, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
            from += strlen(NO_BREAK_SPACE);
            *to++ = ' ';
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

static void deliver(fl_log_lines *lines, char *text, enum fl_log_stream stream)
{
    undo_decoration(text);
    struct fl_log_line line = {fl_skip_bom(g_strchomp(text)), lines->number, stream};
    lines->handle(&line, lines->data);
}

static void deliver_unwrapped(fl_log_lines *lines, enum fl_log_stream stream)
{
    deliver(lines, lines->unwrapped[stream]->str, stream);
    g_string_truncate(lines->unwrapped[stream], 0);
}

/* "2024-05-01T10:00:00.1Z stdout F text", with P in place of F if the line goes on. */
static bool unwrap_cri(fl_log_lines *lines, const char *record)
{
    const char *rest = g_ascii_isdigit(record[0]) ? strchr(record, ' ') : NULL;
    bool is_stderr = rest && g_str_has_prefix(rest, " stderr ");

    if (!rest || !(is_stderr || g_str_has_prefix(rest, " stdout ")))
        return false;
    const char *tag = rest + strlen(" stdout ");
    if ((tag[0] != 'F' && tag[0] != 'P') || (tag[1] && tag[1] != ' '))
        return false;

    enum fl_log_stream stream = is_stderr ? FL_LOG_STDERR : FL_LOG_STDOUT;
    const char *text = tag + (tag[1] ? 2 : 1);
    append_bounded(lines->unwrapped[stream], text, strlen(text));
    if (tag[0] == 'F')
        deliver_unwrapped(lines, stream);
    return true;
}

/* Docker's json-file records, and those of journald and of log shippers. */
static bool unwrap_json(fl_log_lines *lines, const char *record)
{
    static const char *const keys[] = {"log", "message", "MESSAGE", "msg", "textPayload"};
    g_autoptr(cJSON) object = record[0] == '{' ? cJSON_Parse(record) : NULL;
    bool is_stderr = fl_streq(fl_json_string(object, "stream"), "stderr");
    char *text = NULL;

    for (size_t i = 0; object && !text && i < G_N_ELEMENTS(keys); i++)
        text = cJSON_GetStringValue(fl_json_get(object, keys[i]));
    if (!text)
        return false;
    do
        deliver(lines, strsep(&text, "\n"), is_stderr ? FL_LOG_STDERR : FL_LOG_STDOUT);
    while (text && *text);
    return true;
}

static void end_record(fl_log_lines *lines)
{
    const char *record = fl_skip_bom(lines->raw->str);

    lines->number++;
    if (!unwrap_cri(lines, record) && !unwrap_json(lines, record))
        deliver(lines, lines->raw->str, FL_LOG_STDOUT);
    g_string_truncate(lines->raw, 0);
}

void fl_log_lines_feed(fl_log_lines *lines, const char *bytes, size_t length)
{
    size_t start = 0;

    for (size_t at = 0; at < length; at++) {
        char byte = bytes[at];
        /* NULs are dropped: rotation by truncating leaves a run of them ahead of the text. */
        if (byte != '\n' && byte != '\r' && byte != '\0')
            continue;
        bool completes_crlf = byte == '\n' && at == start && lines->follows_return;
        append_bounded(lines->raw, bytes + start, at - start);
        if (byte != '\0' && !(completes_crlf && lines->raw->len == 0))
            end_record(lines);
        lines->follows_return = byte == '\r';
        start = at + 1;
    }
    if (start < length)
        append_bounded(lines->raw, bytes + start, length - start);
}

void fl_log_lines_finish(fl_log_lines *lines)
{
    if (lines->raw->len)
        end_record(lines);
    for (int stream = 0; stream < FL_LOG_STREAMS; stream++)
        if (lines->unwrapped[stream]->len)
            deliver_unwrapped(lines, stream);
}

static bool starts_with(const char *bytes, size_t length, const char *magic)
{
    return length >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool is_utf16(const char *bytes, size_t length)
{
    bool alternates_with_nul =
        length >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1];

    return alternates_with_nul || starts_with(bytes, length, "\xFF\xFE") ||
           starts_with(bytes, length, "\xFE\xFF");
}

static bool check_encoding(const char *name, const char *bytes, size_t length, GError **error)
{
    static const struct {
        const char *magic;
        const char *format;
        const char *unpacker;
    } packings[] = {
        {"\x1F\x8B", "gzip", "zcat"},
        {"\x28\xB5\x2F\xFD", "zstd", "zstdcat"},
        {"\3757zXZ", "xz", "xzcat"},
        {"PK\3\4", "zip", "funzip"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(packings); i++)
        if (starts_with(bytes, length, packings[i].magic))
            return fl_fail(error, "%s: the file is compressed with %s; unpack it with `%s`", name,
                           packings[i].format, packings[i].unpacker);
    return !is_utf16(bytes, length) ||
           fl_fail(error,
                   "%s: the file is UTF-16, as Windows PowerShell writes it; convert it with "
                   "`iconv -f UTF-16 -t UTF-8`",
                   name);
}

gssize fl_log_lines_read(fl_log_lines *lines, const char *name, int fd, GError **error)
{
    char piece[65536];
    gssize count = TEMP_FAILURE_RETRY(read(fd, piece, sizeof piece));

    if (count < 0) {
        fl_error_set_errno(error, "cannot read %s", name);
        return -1;
    }
    for (gssize i = 0; i < count && lines->head_length < sizeof lines->head; i++)
        lines->head[lines->head_length++] = piece[i];
    if (!check_encoding(name, lines->head, lines->head_length, error))
        return -1;
    fl_log_lines_feed(lines, piece, (size_t)count);
    return count;
}

bool fl_log_lines_catch_up(fl_log_lines *lines, const char *name, int fd, GError **error)
{
    gssize count;

    do
        count = fl_log_lines_read(lines, name, fd, error);
    while (count > 0);
    return count == 0;
}
