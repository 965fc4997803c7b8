#include "lib/jvm/dump_syntax.h"

#include <string.h>

#define BLANKS " \t"
#define CLASS_NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._$"

static struct fl_span span_between(const char *start, const char *end)
{
    return (struct fl_span){start, (size_t)(end - start)};
}

static const char *after(const char *text, const char *marker)
{
    const char *found = strstr(text, marker);

    return found ? found + strlen(marker) : NULL;
}

const char *fl_dump_syntax_time(const char *line)
{
    static const char shape[] = "0000-00-00 00:00:00";
    size_t length = strlen(line);

    if (length < strlen(shape))
        return NULL;
    const char *time = line + length - strlen(shape);
    for (size_t i = 0; shape[i]; i++)
        if (shape[i] == '0' ? !g_ascii_isdigit(time[i]) : time[i] != shape[i])
            return NULL;
    return time;
}

bool fl_dump_syntax_banner(const char *line, struct fl_span *ret_vm)
{
    const char *vm = after(line, "Full thread dump ");

    if (!vm || !g_str_has_suffix(vm, "):"))
        return false;
    *ret_vm = (struct fl_span){vm, strlen(vm) - 1};
    return true;
}

static double figure_after(const char *attributes, const char *key)
{
    const char *value = after(attributes, key);
    char *end = NULL;

    if (!value || !g_ascii_isdigit(*value))
        return -1;
    double figure = (double)g_ascii_strtoull(value, &end, 10);
    /* HotSpot prints two decimals, with the separator of its locale. */
    if ((*end == '.' || *end == ',') && g_ascii_isdigit(end[1]) && g_ascii_isdigit(end[2]))
        figure += g_ascii_digit_value(end[1]) / 10.0 + g_ascii_digit_value(end[2]) / 100.0;
    return figure;
}

bool fl_dump_syntax_header(const char *line, struct fl_thread_header *ret_header)
{
    /* A name may hold anything, but what follows it has no quote. */
    const char *closing = strrchr(line, '"');
    const char *tid = closing ? after(closing, " tid=0x") : NULL;

    if (!tid || !strstr(closing, "prio="))
        return false;
    const char *opening = strchr(line, '"');
    /* A thread that carries a virtual one has no nid=, only the same number in brackets. */
    const char *nid = strstr(closing, " nid=") ? after(closing, " nid=") : after(closing, " [");
    *ret_header = (struct fl_thread_header){
        .name = span_between(opening == closing ? line : opening + 1, closing),
        .name_began_earlier = opening == closing,
        .is_in_wait = strstr(closing, " in Object.wait()"),
        .tid = g_ascii_strtoull(tid, NULL, 16),
        .nid = nid ? g_ascii_strtoull(nid, NULL, 0) : 0,
        .cpu_ms = figure_after(closing, " cpu="),
        .elapsed_seconds = figure_after(closing, " elapsed="),
    };
    return true;
}

const char *fl_dump_syntax_skip_words(const char *line, guint count)
{
    line += strspn(line, BLANKS);
    for (; count > 0 && *line; count--) {
        line += strcspn(line, BLANKS);
        line += strspn(line, BLANKS);
    }
    return line;
}

guint fl_dump_syntax_count_words(const char *line, const char *end)
{
    guint count = 0;

    for (line += strspn(line, BLANKS); line < end; line = fl_dump_syntax_skip_words(line, 1))
        count++;
    return count;
}

/* "<0x0000000601524b48> (a java.lang.Object)", or "<no object reference available>". */
static void read_lock(const char *text, struct fl_stack_line *line)
{
    const char *address = after(text, "<0x");
    const char *class_name = after(text, "(a ");
    char *end = NULL;

    line->address = address ? g_ascii_strtoull(address, &end, 16) : 0;
    if (end && *end != '>')
        line->address = 0;
    line->text = class_name ? (struct fl_span){class_name, strcspn(class_name, ")")}
                            : (struct fl_span){text, 0};
}

/* As Throwable.toString() writes it. */
static bool names_exception(const char *text)
{
    size_t length = strspn(text, CLASS_NAME_CHARACTERS);

    return (text[length] == ':' || !text[length]) && memchr(text, '.', length) &&
           (memmem(text, length, "Exception", strlen("Exception")) ||
            memmem(text, length, "Error", strlen("Error")));
}

static struct fl_stack_line read_unprefixed(const char *text)
{
    static const struct {
        const char *marker;
        enum fl_stack_line_kind kind;
    } markers[] = {
        {"at ", FL_STACK_FRAME},
        {"java.lang.Thread.State: ", FL_STACK_STATE},
        {"Carrying virtual thread ", FL_STACK_CARRYING},
        {"Mounted virtual thread ", FL_STACK_MOUNTED},
        {"- locked <", FL_STACK_LOCKED},
        {"- waiting to lock <", FL_STACK_ENTERING},
        {"- waiting on <", FL_STACK_WAITING},
        {"- waiting to re-lock in wait() <", FL_STACK_WAITING},
        {"- parking to wait for ", FL_STACK_PARKED},
        {"- waiting on the Class initialization monitor for ", FL_STACK_AWAITING_CLASS},
        {"Locked ownable synchronizers:", FL_STACK_SYNCHRONIZERS},
        {"- <0x", FL_STACK_OWNED},
        {"Exception in thread ", FL_STACK_EXCEPTION},
        {"Caused by: ", FL_STACK_EXCEPTION},
        {"... ", FL_STACK_EXCEPTION_END},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        if (!g_str_has_prefix(text, markers[i].marker))
            continue;
        const char *rest = text + strlen(markers[i].marker);
        struct fl_stack_line line = {markers[i].kind, {rest, strlen(rest)}, 0};
        if (line.kind == FL_STACK_FRAME && !(strchr(rest, '(') && g_str_has_suffix(rest, ")")))
            break;
        if (line.kind == FL_STACK_STATE)
            line.text.length = strspn(rest, G_CSET_A_2_Z "_");
        if (text[0] == '-' && line.kind != FL_STACK_AWAITING_CLASS)
            read_lock(text, &line);
        return line;
    }
    return (struct fl_stack_line){.kind = names_exception(text) ? FL_STACK_EXCEPTION
                                                                : FL_STACK_FOREIGN};
}

struct fl_stack_line fl_dump_syntax_stack_line(const char *line, guint prefix_words)
{
    const char *text = fl_dump_syntax_skip_words(line, 0);
    struct fl_stack_line read = read_unprefixed(text);

    for (guint skipped = 0; read.kind == FL_STACK_FOREIGN && skipped < prefix_words && *text;
         skipped++) {
        text = fl_dump_syntax_skip_words(text, 1);
        read = read_unprefixed(text);
    }
    return read;
}

bool fl_dump_syntax_deadlock_lock(const char *line, guint64 *ret_address)
{
    const char *address = after(line, "waiting for ownable synchronizer 0x");

    if (!address && strstr(line, "waiting to lock monitor 0x"))
        address = after(line, "(object 0x");
    if (address)
        *ret_address = g_ascii_strtoull(address, NULL, 16);
    return address;
}

bool fl_dump_syntax_deadlock_holder(const char *line, struct fl_span *ret_name)
{
    const char *name = after(line, "which is held by \"");
    const char *closing = name ? strrchr(name, '"') : NULL;

    if (closing)
        *ret_name = span_between(name, closing);
    return closing;
}
