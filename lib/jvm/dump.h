/* HotSpot's thread dumps, as jstack, `jcmd Thread.print` and SIGQUIT write them. */
#pragma once

#include "lib/loglines.h"

struct fl_lock {
    guint64 address; /* 0 for none. */
    const char *class_name;
    bool is_monitor; /* With neither of these, it is a java.util.concurrent synchronizer. */
    bool is_initialization;
    guint depth; /* For a monitor, the index of the frame that locks it. */
};

/* The lock on a class's initialization. Dumps give it no address, so it gets one from the name. */
struct fl_lock fl_lock_of_initialization(const char *class_name);

/* The address that the dump shows, or 0. */
static inline guint64 fl_lock_shown_address(const struct fl_lock *lock)
{
    return lock->is_initialization ? 0 : lock->address;
}

struct fl_thread {
    const char *name;
    const char *id;         /* Tells it from threads of the same name, and from other JVMs'. */
    const char *state;      /* Such as "BLOCKED". NULL for the JVM's own threads. */
    double cpu_ms;          /* Negative before JDK 11. */
    GPtrArray *frames;      /* Innermost first. */
    GArray *held;           /* Of struct fl_lock: monitors, innermost first, and then the others. */
    struct fl_lock awaited; /* What it is blocked or parked on, which need not be a lock. */
    bool is_garbled;        /* Cut short, or mixed with an exception's stack trace. */
};

/* It owns every string of its threads. All are valid UTF-8. */
struct fl_dump {
    const char *source;
    size_t line;
    const char *taken;     /* The JVM's local time, or NULL. */
    const char *vm;        /* Name and version, or NULL if the dump has lost its head. */
    double uptime_seconds; /* 0 before JDK 11. */
    bool is_complete;
    bool lists_synchronizers; /* Taken with -l. */
    GPtrArray *threads;
    GHashTable *threads_by_id;
    GHashTable *deadlock_holders; /* From the JVM's deadlock section: address to thread name. */
    GStringChunk *strings;
    size_t size_bytes;
};

/* An array that owns its struct fl_dump. */
GPtrArray *fl_dumps_new(void);

/* Appends each dump in the text, which may be a log. Past the reader's limits, it stops. */
void fl_dumps_parse(GPtrArray *dumps, const char *source_name, const char *text, size_t length);

/* The same a line at a time, through an fl_log_line_handler. Finishing frees the reader. */
typedef struct fl_dump_reader fl_dump_reader;
fl_dump_reader *fl_dump_reader_new(GPtrArray *dumps, const char *source_name);
void fl_dump_reader_read_line(const struct fl_log_line *line, void *data);
void fl_dump_reader_finish(fl_dump_reader *reader);

/* Fails once the reader is past its limits. */
bool fl_dump_reader_check(const fl_dump_reader *reader, GError **error);

/* The same thread in another dump, or NULL. */
static inline const struct fl_thread *fl_dump_find(const struct fl_dump *dump,
                                                   const struct fl_thread *thread)
{
    return g_hash_table_lookup(dump->threads_by_id, thread->id);
}

static inline const struct fl_lock *fl_thread_held(const struct fl_thread *thread, guint index)
{
    return &g_array_index(thread->held, struct fl_lock, index);
}

/* If the frame is a static initializer, the address of the lock on its class. Else 0. */
guint64 fl_frame_initializes(const char *frame);

/* NULL unless the thread holds it. */
const struct fl_lock *fl_thread_find_held(const struct fl_thread *thread, guint64 address);
