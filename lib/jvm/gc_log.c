#include "lib/jvm/gc_log.h"

#include "lib/jvm/gc_syntax.h"
#include "lib/text.h"

#include <math.h>

enum {
    NO_ID = -1,
    LINE_BYTES_MAX = 65536, /* No line of the JVM's comes near it. */
};

struct fl_gc_log {
    fl_gc_pause_handler handle;
    void *data;
    struct fl_gc_log_facts facts;

    struct fl_gc_pause last; /* Its CPU times follow it, so it is held back for them. */
    gint64 last_id;
    bool is_held;

    struct fl_gc_pause open; /* A record of JDK 8's may span lines. */
    enum fl_log_stream stream;
    int depth;
};

fl_gc_log *fl_gc_log_new(fl_gc_pause_handler handle, void *data)
{
    fl_gc_log *log = g_new(fl_gc_log, 1);

    *log = (fl_gc_log){.handle = handle, .data = data, .last_id = NO_ID};
    return log;
}

static void release(fl_gc_log *log)
{
    if (log->is_held)
        log->handle(&log->last, log->data);
    log->is_held = false;
}

static void hold(fl_gc_log *log, const struct fl_gc_pause *pause, gint64 id)
{
    release(log);
    log->last = *pause;
    log->last_id = id;
    log->is_held = true;
}

static void guess_collector(fl_gc_log *log, const char *record)
{
    if (!log->facts.collector)
        log->facts.collector = fl_gc_syntax_collector(record);
}

static void read_header(fl_gc_log *log, const char *collector, size_t line)
{
    struct fl_gc_log_facts *facts = &log->facts;

    facts->has_header = true;
    if (!facts->collector)
        facts->collector = collector;
    if (!fl_streq(facts->collector, collector) && !facts->other_collector_line)
        facts->other_collector_line = line;
}

/* At debug level, ZGC before JDK 16 logs these parts of a pause as if they were pauses. */
static bool is_part_of_pause(const struct fl_gc_pause *pause)
{
    return strstr(pause->kind, "roots") || g_str_has_prefix(pause->kind, "mark try");
}

static void read_unified_pause(fl_gc_log *log, const struct fl_log_line *line, const char *text,
                               gint64 id)
{
    struct fl_gc_pause pause = fl_gc_syntax_pause(line, text);

    pause.seconds = fl_gc_syntax_duration(text, text + strlen(text));
    if (isnan(pause.seconds) || is_part_of_pause(&pause))
        return;
    /* Serial and CMS log a full collection inside the young one that led to it, and time both. */
    if (id == log->last_id - 1 && fl_streq(log->last.kind, "full") &&
        fl_streq(pause.kind, "young") && pause.seconds >= log->last.seconds)
        pause.seconds -= log->last.seconds;
    hold(log, &pause, id);
}

static void read_unified(fl_gc_log *log, const struct fl_log_line *line, const char *text,
                         gint64 id)
{
    guess_collector(log, text);
    if (g_str_has_prefix(text, "Pause "))
        read_unified_pause(log, line, text, id);
    else if (log->is_held && id == log->last_id &&
             (g_str_has_prefix(text, "Concurrent ") || fl_gc_syntax_times(text, &log->last)))
        release(log);
}

static void abandon_record(fl_gc_log *log)
{
    if (log->facts.torn_records++ == 0)
        log->facts.first_torn_line = log->open.line;
    log->depth = 0;
}

static void read_nested_opening(fl_gc_log *log, const char *bracket)
{
    bool collects_old = g_str_has_prefix(bracket, "[Tenured") ||
                        (g_str_has_prefix(bracket, "[CMS") && bracket[strlen("[CMS")] != '-');

    /* Heap listings have ranges such as "[0x1000, 0x2000)". */
    log->depth += !g_str_has_prefix(bracket, "[0x");
    if (collects_old)
        g_strlcpy(log->open.kind, "full", sizeof log->open.kind);
}

static void read_opening(fl_gc_log *log, const struct fl_log_line *line, const char *bracket)
{
    bool opens_pause = fl_gc_syntax_opens_pause(bracket);

    /* Only a remark can hold another collection. Otherwise the open record has lost its end. */
    if (opens_pause && log->depth > 0 &&
        !(fl_streq(log->open.kind, "remark") && log->depth == 1 && strstr(bracket, "Remark")))
        abandon_record(log);
    if (log->depth > 0) {
        read_nested_opening(log, bracket);
    } else if (opens_pause) {
        release(log);
        log->open = fl_gc_syntax_pause(line, bracket + 1);
        log->stream = line->stream;
        log->depth = 1;
    } else if (log->is_held && g_str_has_prefix(bracket, "[Times: ")) {
        fl_gc_syntax_times(bracket + strlen("[Times: "), &log->last);
        release(log);
    }
    if (log->depth > 0)
        guess_collector(log, bracket);
}

static void read_closing(fl_gc_log *log, const char *line, const char *bracket)
{
    if (log->depth == 0 || --log->depth > 0)
        return;
    log->open.seconds = fl_gc_syntax_duration(line, bracket);
    if (!isnan(log->open.seconds))
        hold(log, &log->open, NO_ID);
    /* Shenandoah's "[Pause Init Mark, start]" has no length by design. */
    else if (!g_str_has_prefix(log->open.name, "Pause "))
        abandon_record(log);
}

static void read_brackets(fl_gc_log *log, const struct fl_log_line *line)
{
    for (const char *at = line->text; (at = strpbrk(at, "[]")); at++) {
        if (*at == '[')
            read_opening(log, line, at);
        else
            read_closing(log, line->text, at);
    }
}

void fl_gc_log_read_line(const struct fl_log_line *line, void *data)
{
    fl_gc_log *log = data;
    gint64 id;

    if (strlen(line->text) > LINE_BYTES_MAX)
        return;
    const char *collector = fl_gc_syntax_header(line->text);
    const char *unified = fl_gc_syntax_unified(line->text, &id);

    if (collector)
        read_header(log, collector, line->number);
    else if (unified)
        read_unified(log, line, unified, id);
    else if (log->depth == 0 || line->stream == log->stream)
        read_brackets(log, line);
}

struct fl_gc_log_facts fl_gc_log_finish(fl_gc_log *log)
{
    release(log);
    if (log->depth > 0)
        abandon_record(log);
    struct fl_gc_log_facts facts = log->facts;
    g_free(log);
    return facts;
}
