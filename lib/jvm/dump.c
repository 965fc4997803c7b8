#include "lib/jvm/dump.h"

#include "lib/io.h"
#include "lib/jvm/dump_syntax.h"
#include "lib/text.h"

#define KEPT_BYTES_MAX (128 * FL_MIB)

enum {
    DUMPS_MAX = 1000,
    TEXT_BYTES_MAX = 1024,
    PREFIX_WORDS_MAX = 32,
    TIME_LINES_AHEAD_MAX = 8,
    THREAD_BYTES = 512,  /* A thread with its arrays, and its place in the dump's. */
    OVERHEAD_BYTES = 32, /* A string's or a lock's place in a table. */
};

struct fl_dump_reader {
    GPtrArray *dumps;
    const char *source;
    size_t earlier_bytes;
    size_t overflow_line; /* Where a limit was passed, or 0. */
    char time[32];
    size_t time_line;

    struct fl_dump *dump; /* Stays open after its last thread, for the deadlock section. */
    GHashTable *texts;
    enum fl_log_stream stream;
    guint prefix_words;
    bool is_past_threads;
    guint64 deadlock_address;
    char open_name[TEXT_BYTES_MAX]; /* What may be the first line of a thread's name. */

    struct fl_thread *thread;
    struct fl_lock waited_on; /* In Object.wait(). */
    bool is_headed_as_waiting;
    bool is_in_exception;
};

static void free_thread(void *data)
{
    struct fl_thread *thread = data;

    g_ptr_array_unref(thread->frames);
    g_array_unref(thread->held);
    g_free(thread);
}

static void free_dump(void *data)
{
    struct fl_dump *dump = data;

    g_ptr_array_unref(dump->threads);
    g_hash_table_unref(dump->threads_by_id);
    g_hash_table_unref(dump->deadlock_holders);
    g_string_chunk_free(dump->strings);
    g_free(dump);
}

GPtrArray *fl_dumps_new(void)
{
    return g_ptr_array_new_with_free_func(free_dump);
}

struct fl_lock fl_lock_of_initialization(const char *class_name)
{
    const guint64 beyond_any_heap = G_GUINT64_CONSTANT(1) << 63;

    return (struct fl_lock){beyond_any_heap | g_str_hash(class_name), class_name,
                            .is_initialization = true};
}

guint64 fl_frame_initializes(const char *frame)
{
    const char *end = strstr(frame, ".<clinit>(");
    g_autofree char *class_name = end ? g_strndup(frame, (size_t)(end - frame)) : NULL;

    return class_name ? fl_lock_of_initialization(class_name).address : 0;
}

const struct fl_lock *fl_thread_find_held(const struct fl_thread *thread, guint64 address)
{
    /* Of a monitor that is entered again and again, the outermost frame is the one that took it. */
    for (guint i = thread->held->len; i-- > 0;)
        if (fl_thread_held(thread, i)->address == address)
            return fl_thread_held(thread, i);
    return NULL;
}

/* A pool's threads repeat their frames, so each text is stored once. */
static char *keep(fl_dump_reader *reader, struct fl_span span)
{
    g_autofree char *text = g_utf8_make_valid(span.start, (gssize)MIN(span.length, TEXT_BYTES_MAX));
    char *kept = g_hash_table_lookup(reader->texts, text);

    if (!kept) {
        kept = g_string_chunk_insert(reader->dump->strings, text);
        g_hash_table_add(reader->texts, kept);
        reader->dump->size_bytes += strlen(kept) + OVERHEAD_BYTES;
    }
    return kept;
}

static char *keep_text(fl_dump_reader *reader, const char *text)
{
    return keep(reader, (struct fl_span){text, strlen(text)});
}

static void release(struct fl_thread *thread, guint64 address)
{
    guint kept = 0;

    for (guint i = 0; i < thread->held->len; i++)
        if (fl_thread_held(thread, i)->address != address)
            g_array_index(thread->held, struct fl_lock, kept++) = *fl_thread_held(thread, i);
    g_array_set_size(thread->held, kept);
}

/* HotSpot prints "locked" for a monitor that Object.wait() has given up. */
static void close_thread(fl_dump_reader *reader)
{
    struct fl_thread *thread = g_steal_pointer(&reader->thread);
    struct fl_lock waited_on = reader->waited_on;

    reader->waited_on = (struct fl_lock){0};
    reader->is_in_exception = false;
    if (!thread)
        return;
    bool is_in_wait =
        thread->frames->len && g_str_has_prefix(thread->frames->pdata[0], "java.lang.Object.wait");
    /* A compiled frame may not say what it waits on. Nearly always, that is its latest monitor. */
    if (is_in_wait && !waited_on.address && thread->held->len &&
        fl_thread_held(thread, 0)->is_monitor)
        waited_on = *fl_thread_held(thread, 0);
    release(thread, waited_on.address);
    if (!thread->awaited.address && fl_streq(thread->state, "BLOCKED"))
        thread->awaited = waited_on;
    if (thread->awaited.is_monitor)
        release(thread, thread->awaited.address);
    /* Before JDK 17, only this contradiction shows a wait for a class, and nothing names it. */
    if (!thread->awaited.address && reader->is_headed_as_waiting && thread->frames->len &&
        !is_in_wait && fl_streq(thread->state, "RUNNABLE"))
        thread->awaited = fl_lock_of_initialization("");
}

static void close_dump(fl_dump_reader *reader)
{
    if (reader->thread)
        reader->thread->is_garbled = true;
    close_thread(reader);
    g_hash_table_remove_all(reader->texts);

    struct fl_dump *dump = g_steal_pointer(&reader->dump);
    if (dump && dump->threads->len) {
        reader->earlier_bytes += dump->size_bytes;
        g_ptr_array_add(reader->dumps, dump);
    } else if (dump) {
        free_dump(dump);
    }
}

static void open_dump(fl_dump_reader *reader, const struct fl_log_line *line)
{
    close_dump(reader);
    reader->dump = g_new(struct fl_dump, 1);
    *reader->dump = (struct fl_dump){
        .line = line->number,
        .threads = g_ptr_array_new_with_free_func(free_thread),
        .threads_by_id = g_hash_table_new(g_str_hash, g_str_equal),
        .deadlock_holders = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .strings = g_string_chunk_new(4096),
    };
    reader->dump->source = keep_text(reader, reader->source);
    reader->stream = line->stream;
    reader->is_past_threads = false;
    reader->deadlock_address = 0;
}

static const char *keep_name(fl_dump_reader *reader, const struct fl_thread_header *header)
{
    if (!header->name_began_earlier)
        return keep(reader, header->name);
    g_autofree char *last_line = g_strndup(header->name.start, header->name.length);
    g_autofree char *name = g_strconcat(
        reader->open_name, " ", fl_dump_syntax_skip_words(last_line, reader->prefix_words), NULL);
    return keep_text(reader, name);
}

static void open_thread(fl_dump_reader *reader, const struct fl_log_line *line,
                        const struct fl_thread_header *header)
{
    g_autofree char *id =
        g_strdup_printf("%" G_GINT64_MODIFIER "x/%" G_GUINT64_FORMAT, header->tid, header->nid);

    /* Where a dump has lost its head, only a thread that comes again shows that it began. */
    if (!reader->dump || reader->is_past_threads ||
        g_hash_table_contains(reader->dump->threads_by_id, id))
        open_dump(reader, line);
    close_thread(reader);
    if (!header->name_began_earlier)
        reader->prefix_words =
            MIN(fl_dump_syntax_count_words(line->text, header->name.start - 1), PREFIX_WORDS_MAX);

    struct fl_dump *dump = reader->dump;
    struct fl_thread *thread = reader->thread = g_new(struct fl_thread, 1);
    *thread = (struct fl_thread){
        .name = keep_name(reader, header),
        .id = keep_text(reader, id),
        .cpu_ms = header->cpu_ms,
        .frames = g_ptr_array_new(),
        .held = g_array_new(false, false, sizeof(struct fl_lock)),
    };
    g_ptr_array_add(dump->threads, thread);
    g_hash_table_insert(dump->threads_by_id, (char *)thread->id, thread);
    dump->uptime_seconds = MAX(dump->uptime_seconds, header->elapsed_seconds);
    dump->size_bytes += THREAD_BYTES;
    reader->is_headed_as_waiting = header->is_in_wait;
    reader->open_name[0] = '\0';
}

static void add_lock(fl_dump_reader *reader, const struct fl_stack_line *line)
{
    struct fl_thread *thread = reader->thread;
    struct fl_lock lock = {
        .address = line->address,
        .class_name = keep(reader, line->text),
        .is_monitor = line->kind != FL_STACK_PARKED && line->kind != FL_STACK_OWNED,
        .depth = MAX(thread->frames->len, 1) - 1,
    };

    reader->is_in_exception = false;
    if (!lock.address)
        return;
    if (line->kind == FL_STACK_WAITING) {
        reader->waited_on = lock;
    } else if (line->kind == FL_STACK_ENTERING || line->kind == FL_STACK_PARKED) {
        thread->awaited = lock;
    } else {
        g_array_append_val(thread->held, lock);
        reader->dump->size_bytes += sizeof lock + OVERHEAD_BYTES;
    }
}

static void add_frame(fl_dump_reader *reader, struct fl_span frame)
{
    if (reader->is_in_exception) {
        reader->is_in_exception =
            !strstr(frame.start, "Thread.run(") && !strstr(frame.start, ".main(");
        return;
    }
    g_ptr_array_add(reader->thread->frames, keep(reader, frame));
    reader->dump->size_bytes += 2 * sizeof(char *);
}

static void read_stack_line(fl_dump_reader *reader, const char *text)
{
    struct fl_stack_line line = fl_dump_syntax_stack_line(text, reader->prefix_words);
    struct fl_thread *thread = reader->thread;

    switch (line.kind) {
    case FL_STACK_FOREIGN:
        break;
    case FL_STACK_STATE:
        thread->state = keep(reader, line.text);
        break;
    case FL_STACK_CARRYING:
        thread->state = "CARRYING";
        break;
    case FL_STACK_MOUNTED: /* The virtual thread's frames follow its carrier's, and matter more. */
        g_ptr_array_set_size(thread->frames, 0);
        break;
    case FL_STACK_FRAME:
        add_frame(reader, line.text);
        break;
    case FL_STACK_AWAITING_CLASS:
        thread->awaited = fl_lock_of_initialization(keep(reader, line.text));
        break;
    case FL_STACK_SYNCHRONIZERS:
        reader->dump->lists_synchronizers = true;
        break;
    case FL_STACK_EXCEPTION:
        thread->is_garbled = reader->is_in_exception = true;
        break;
    case FL_STACK_EXCEPTION_END:
        reader->is_in_exception = false;
        break;
    default:
        add_lock(reader, &line);
    }
}

static void read_deadlock_line(fl_dump_reader *reader, const char *text)
{
    struct fl_span name;

    if (fl_dump_syntax_deadlock_lock(text, &reader->deadlock_address))
        return;
    if (reader->deadlock_address && fl_dump_syntax_deadlock_holder(text, &name)) {
        g_hash_table_insert(reader->dump->deadlock_holders,
                            g_memdup2(&reader->deadlock_address, sizeof(guint64)),
                            keep(reader, name));
        reader->dump->size_bytes += 2 * (size_t)OVERHEAD_BYTES;
        reader->deadlock_address = 0;
    }
}

static void read_within_dump(fl_dump_reader *reader, const char *text)
{
    const char *quote = strchr(text, '"');

    if (reader->is_past_threads) {
        read_deadlock_line(reader, text);
    } else if (strstr(text, "JNI global ref")) {
        close_thread(reader);
        reader->is_past_threads = true;
        reader->dump->is_complete = reader->dump->vm;
    } else if (reader->thread) {
        read_stack_line(reader, text);
    }
    if (quote)
        g_strlcpy(reader->open_name, quote + 1, sizeof reader->open_name);
}

void fl_dump_reader_read_line(const struct fl_log_line *line, void *data)
{
    fl_dump_reader *reader = data;
    const char *time = fl_dump_syntax_time(line->text);
    struct fl_thread_header header;
    struct fl_span vm;

    if (reader->overflow_line)
        return;
    if (fl_dump_syntax_header(line->text, &header)) {
        open_thread(reader, line, &header);
    } else if (fl_dump_syntax_banner(line->text, &vm)) {
        open_dump(reader, line);
        reader->dump->vm = keep(reader, vm);
        if (reader->time_line && line->number - reader->time_line <= TIME_LINES_AHEAD_MAX)
            reader->dump->taken = keep_text(reader, reader->time);
    } else if (time) {
        g_strlcpy(reader->time, time, sizeof reader->time);
        reader->time_line = line->number;
    } else if (reader->dump && line->stream == reader->stream) {
        read_within_dump(reader, line->text);
    }
    if (reader->dump && (reader->dumps->len >= DUMPS_MAX ||
                         reader->earlier_bytes + reader->dump->size_bytes > KEPT_BYTES_MAX)) {
        reader->overflow_line = line->number;
        reader->thread = NULL;
        g_clear_pointer(&reader->dump, free_dump);
    }
}

fl_dump_reader *fl_dump_reader_new(GPtrArray *dumps, const char *source_name)
{
    fl_dump_reader *reader = g_new(fl_dump_reader, 1);

    *reader = (fl_dump_reader){
        .dumps = dumps,
        .source = source_name,
        .texts = g_hash_table_new(g_str_hash, g_str_equal),
    };
    for (guint i = 0; i < dumps->len; i++)
        reader->earlier_bytes += ((const struct fl_dump *)dumps->pdata[i])->size_bytes;
    return reader;
}

bool fl_dump_reader_check(const fl_dump_reader *reader, GError **error)
{
    return !reader->overflow_line ||
           fl_fail(error,
                   "%s, line %zu: the dumps are over the limit of %d, or of %zu MiB in memory; "
                   "give only those from around the incident",
                   reader->source, reader->overflow_line, DUMPS_MAX, KEPT_BYTES_MAX / FL_MIB);
}

void fl_dump_reader_finish(fl_dump_reader *reader)
{
    close_dump(reader);
    g_hash_table_unref(reader->texts);
    g_free(reader);
}

void fl_dumps_parse(GPtrArray *dumps, const char *source_name, const char *text, size_t length)
{
    fl_dump_reader *reader = fl_dump_reader_new(dumps, source_name);
    g_autoptr(fl_log_lines) lines = fl_log_lines_new(fl_dump_reader_read_line, reader);

    fl_log_lines_feed(lines, text, length);
    fl_log_lines_finish(lines);
    fl_dump_reader_finish(reader);
}
