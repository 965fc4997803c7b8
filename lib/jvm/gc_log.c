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

/* At debug level, ZGC logs the parts of its three pauses as if they were pauses too. */
static bool is_part_of_pause(const fl_gc_log *log, const struct fl_gc_pause *pause)
{
    static const char *const whole[] = {"mark start", "mark end", "relocate start", NULL};

    return fl_streq(log->facts.collector, "Z") && !g_strv_contains(whole, pause->kind);
}

/* Serial and CMS log a full collection inside a young one, and CMS a young one inside a remark. */
static const char *enclosing_kind(const fl_gc_log *log)
{
    if (strstr(log->last.name, "CMS Final Remark"))
        return "remark";
    bool is_flat =
        fl_streq(log->facts.collector, "G1") || fl_streq(log->facts.collector, "Parallel");
    return !is_flat && fl_streq(log->last.kind, "full") ? "young" : NULL;
}

/* The two are one stop, with the outer one's times. A full collection gives it its name. */
static void merge_with_last(fl_gc_log *log, struct fl_gc_pause *outer)
{
    if (fl_streq(log->last.kind, "full")) {
        g_strlcpy(outer->kind, log->last.kind, sizeof outer->kind);
        g_strlcpy(outer->name, log->last.name, sizeof outer->name);
    }
    log->is_held = false;
}

static void read_unified_pause(fl_gc_log *log, const struct fl_log_line *line, const char *text,
                               gint64 id)
{
    struct fl_gc_pause pause = fl_gc_syntax_pause(line, text);

    pause.seconds = fl_gc_syntax_duration(text, text + strlen(text));
    if (isnan(pause.seconds) || is_part_of_pause(log, &pause))
        return;
    if (log->is_held && id == log->last_id - 1 && fl_streq(pause.kind, enclosing_kind(log)) &&
        pause.seconds >= log->last.seconds)
        merge_with_last(log, &pause);
    hold(log, &pause, id);
}

static void read_unified(fl_gc_log *log, const struct fl_log_line *line, const char *text,
                         gint64 id)
{
    log->facts.has_collections = true;
    guess_collector(log, text);
    if (g_str_has_prefix(text, "Pause "))
        read_unified_pause(log, line, text, id);
    else if (log->is_held && id == log->last_id &&
             (g_str_has_prefix(text, "Concurrent ") ||
              (fl_gc_syntax_times(text, &log->last) && !enclosing_kind(log))))
        release(log);
}

static void count_stall(struct fl_gc_log_facts *facts, double seconds)
{
    facts->allocation_stalls++;
    facts->longest_stall_seconds = fmax(facts->longest_stall_seconds, seconds);
}

static void abandon_record(fl_gc_log *log)
{
    if (log->facts.torn_records++ == 0)
        log->facts.first_torn_line = log->open.line;
    log->depth = 0;
}

static void read_nested_opening(fl_gc_log *log, const char *bracket)
{
    const char *kind = fl_gc_syntax_kind_of_part(bracket);

    log->depth += fl_gc_syntax_will_close(bracket);
    if (kind)
        g_strlcpy(log->open.kind, kind, sizeof log->open.kind);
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
    double stall_seconds = fl_gc_syntax_stall(line->text);

    if (collector)
        read_header(log, collector, line->number);
    else if (!isnan(stall_seconds))
        count_stall(&log->facts, stall_seconds);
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
