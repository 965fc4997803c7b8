#include "lib/jvm/gc_syntax.h"

#include <math.h>

#define DIGITS G_CSET_DIGITS
#define TIME_PATTERN "0000-00-00T00:00:00.000+0000"

struct marker {
    const char *text;
    const char *meaning;
};

static const char *meaning_within(const char *text, const struct marker *markers)
{
    for (; markers->text; markers++)
        if (strstr(text, markers->text))
            return markers->meaning;
    return NULL;
}

const char *fl_gc_syntax_header(const char *line)
{
    static const struct marker flags[] = {
        {"+UseG1GC", "G1"},
        {"+UseParallel", "Parallel"},
        {"+UseConcMarkSweepGC", "CMS"},
        {"+UseShenandoahGC", "Shenandoah"},
        {"-XX:+PrintGC", "Serial"}, /* JDK 8 falls back on it without setting its flag. */
        {0},
    };
    static const struct marker names[] = {
        {"G1", "G1"},
        {"Parallel", "Parallel"},
        {"Serial", "Serial"},
        {"Concurrent Mark Sweep", "CMS"},
        {"The Z Garbage Collector", "Z"},
        {"Shenandoah", "Shenandoah"},
        {"Epsilon", "Epsilon"},
        {"Epsilon GC", "Epsilon"},
    };
    const char *named = strstr(line, "] Using ");

    for (size_t i = 0; named && i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(named + strlen("] Using "), names[i].text))
            return names[i].meaning;
    return strstr(line, "CommandLine flags: -") ? meaning_within(line, flags) : NULL;
}

const char *fl_gc_syntax_collector(const char *record)
{
    static const struct marker markers[] = {
        {"PSYoungGen", "Parallel"},
        {"ParNew", "CMS"},
        {"CMS", "CMS"},
        {"DefNew", "Serial"},
        {"(G1 ", "G1"},
        {"[GC pause", "G1"},
        {"Pause Mark Start", "Z"},
        {"Pause Init Mark", "Shenandoah"},
        {0},
    };

    return meaning_within(record, markers);
}

const char *fl_gc_syntax_unified(const char *line, gint64 *ret_id)
{
    for (const char *at = line; (at = strstr(at, "GC(")); at++) {
        const char *digits = at + strlen("GC(");
        const char *rest = digits + strspn(digits, DIGITS);
        if (rest == digits || rest[0] != ')' || rest[1] != ' ')
            continue;
        *ret_id = g_ascii_strtoll(digits, NULL, 10);
        rest += strlen(") ");
        /* Generational ZGC puts "Y: " or "O: " first. */
        return g_ascii_isalpha(rest[0]) && rest[1] == ':' && rest[2] == ' ' ? rest + 3 : rest;
    }
    return NULL;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool fl_gc_syntax_opens_pause(const char *bracket)
{
    static const char *const openings[] = {
        "[Full GC", "[GC pause",   "[GC remark",   "[GC cleanup",        "[GC (",       "[GC [",
        "[GC--",    "[Pause Init", "[Pause Final", "[Pause Degenerated", "[Pause Full",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (starts_with(bracket, openings[i]))
            return true;
    if (!starts_with(bracket, "[GC"))
        return false;
    /* Without causes, a size or a time stamp comes next, or the line ends. */
    const char *next = bracket + strlen("[GC") + strspn(bracket + strlen("[GC"), " ");
    return !*next || g_ascii_isdigit(*next);
}

/* Heap listings have ranges such as "[0x1000, 0x2000)", and histograms classes such as "[B". */
bool fl_gc_syntax_will_close(const char *bracket)
{
    const char *type = bracket + strspn(bracket, "[");
    bool is_class = strlen(type) == 1 || (type[0] == 'L' && g_str_has_suffix(type, ";"));

    return !is_class && !starts_with(bracket, "[0x");
}

const char *fl_gc_syntax_kind_of_part(const char *bracket)
{
    if (starts_with(bracket, "[1 CMS-initial-mark"))
        return "initial mark";
    if (starts_with(bracket, "[YG occupancy"))
        return "remark";
    bool collects_old = starts_with(bracket, "[Tenured") ||
                        (starts_with(bracket, "[CMS") && !starts_with(bracket, "[CMS-"));
    return collects_old ? "full" : NULL;
}

static double decimal_at(const char *text)
{
    char digits[32];
    size_t length = strspn(text, DIGITS);

    if (length > 0 && (text[length] == '.' || text[length] == ','))
        length += 1 + strspn(text + length + 1, DIGITS);
    if (length == 0 || length >= sizeof digits)
        return NAN;
    memcpy(digits, text, length);
    digits[length] = '\0';
    return g_ascii_strtod(g_strdelimit(digits, ",", '.'), NULL);
}

/* The number, with a fraction, that `suffix` follows and that ends with it at `end`. */
static double decimal_before(const char *line, const char *end, const char *suffix)
{
    if ((size_t)(end - line) < strlen(suffix) || !starts_with(end - strlen(suffix), suffix))
        return NAN;
    const char *fraction_end = end - strlen(suffix);
    const char *start = fraction_end;

    while (start > line && g_ascii_isdigit(start[-1]))
        start--;
    if (start == fraction_end || start == line || (start[-1] != '.' && start[-1] != ','))
        return NAN;
    for (start--; start > line && g_ascii_isdigit(start[-1]);)
        start--;
    return decimal_at(start);
}

double fl_gc_syntax_duration(const char *line, const char *end)
{
    double millis = fmax(decimal_before(line, end, "ms"), decimal_before(line, end, " ms"));

    return isnan(millis) ? decimal_before(line, end, " secs") : millis / 1000;
}

double fl_gc_syntax_stall(const char *line)
{
    return strstr(line, "Allocation Stall (") ? fl_gc_syntax_duration(line, line + strlen(line))
                                              : NAN;
}

static bool is_time(const char *text)
{
    for (const char *pattern = TIME_PATTERN; *pattern; pattern++, text++) {
        bool fits = *pattern == '0'   ? g_ascii_isdigit(*text)
                    : *pattern == '+' ? *text == '+' || *text == '-'
                                      : *text == *pattern;
        if (!fits)
            return false;
    }
    return true;
}

/* The stamps nearest to the name are the JVM's own, and no log shipper's. */
static void read_stamps(const char *line, const char *name, struct fl_gc_pause *pause)
{
    enum {
        STAMPS_BYTES_MAX = 256
    };

    for (const char *at = name - MIN(name - line, STAMPS_BYTES_MAX); at <= name; at++) {
        double uptime = fmax(decimal_before(line, at, "s]"), decimal_before(line, at, ": "));
        if (!isnan(uptime))
            pause->uptime_seconds = uptime;
        if (is_time(at))
            g_strlcpy(pause->time, at, sizeof TIME_PATTERN);
    }
}

/* Up to the sizes, the duration or the first nested record. A cause may hold digits and commas. */
static void read_name(const char *text, char *name, size_t size)
{
    size_t length = 0;

    for (int depth = 0; g_ascii_isprint(*text) && length + 1 < size; text++) {
        if (*text == '[' || *text == ']' || (depth <= 0 && strchr(DIGITS ",-", *text)))
            break;
        depth += (*text == '(') - (*text == ')');
        name[length++] = *text;
    }
    name[length] = '\0';
    g_strchomp(name);
}

static void name_kind(struct fl_gc_pause *pause)
{
    static const struct marker kinds[] = {
        {"Full GC", "full"},
        {"GC remark", "remark"},
        {"CMS Final Remark", "remark"},
        {"GC cleanup", "cleanup"},
        {"CMS Initial Mark", "initial mark"},
        {"", "young"},
        {0},
    };

    if (!starts_with(pause->name, "Pause ")) {
        g_strlcpy(pause->kind, meaning_within(pause->name, kinds), sizeof pause->kind);
        return;
    }
    const char *words = pause->name + strlen("Pause ");
    for (size_t i = 0; words[i] && words[i] != '(' && i + 1 < sizeof pause->kind; i++)
        pause->kind[i] = g_ascii_tolower(words[i]);
    g_strchomp(pause->kind);
}

struct fl_gc_pause fl_gc_syntax_pause(const struct fl_log_line *line, const char *name)
{
    struct fl_gc_pause pause = {
        .line = line->number,
        .uptime_seconds = NAN,
        .seconds = NAN,
        .user_seconds = NAN,
        .system_seconds = NAN,
        .real_seconds = NAN,
    };

    read_stamps(line->text, name, &pause);
    read_name(name, pause.name, sizeof pause.name);
    name_kind(&pause);
    return pause;
}

bool fl_gc_syntax_times(const char *text, struct fl_gc_pause *pause)
{
    static const char *const labels[] = {"user=", "sys=", "real="};
    double seconds[G_N_ELEMENTS(labels)];

    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (g_ascii_strncasecmp(text, labels[i], strlen(labels[i])) != 0)
            return false;
        text += strlen(labels[i]);
        seconds[i] = decimal_at(text);
        text += strspn(text, DIGITS ".,");
        text += *text == 's';
        text += strspn(text, " ");
    }
    pause->user_seconds = seconds[0];
    pause->system_seconds = seconds[1];
    pause->real_seconds = seconds[2];
    return true;
}
