/* What one line of a thread dump says. A log may have put a prefix ahead of it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Part of a line. */
struct fl_span {
    const char *start;
    size_t length;
};

struct fl_thread_header {
    struct fl_span name;
    bool name_began_earlier; /* It has a line break in it. */
    bool is_in_wait;         /* It says "in Object.wait()". */
    guint64 tid;
    guint64 nid;
    double cpu_ms; /* Both are negative if absent. */
    double elapsed_seconds;
};

enum fl_stack_line_kind {
    FL_STACK_FOREIGN,
    FL_STACK_STATE,
    FL_STACK_CARRYING,
    FL_STACK_MOUNTED,
    FL_STACK_FRAME,
    FL_STACK_LOCKED,
    FL_STACK_ENTERING,
    FL_STACK_WAITING,
    FL_STACK_PARKED,
    FL_STACK_AWAITING_CLASS,
    FL_STACK_SYNCHRONIZERS,
    FL_STACK_OWNED,
    FL_STACK_EXCEPTION,
    FL_STACK_EXCEPTION_END,
};

struct fl_stack_line {
    enum fl_stack_line_kind kind;
    struct fl_span text; /* The state, the frame, the lock's class or the awaited one. */
    guint64 address;
};

/* The "2024-05-01 10:00:00" that ends the line, or NULL. */
const char *fl_dump_syntax_time(const char *line);

/* The JVM's name and version, from the line that opens a dump. */
bool fl_dump_syntax_banner(const char *line, struct fl_span *ret_vm);

bool fl_dump_syntax_header(const char *line, struct fl_thread_header *ret_header);

/* How many words stand before `end`. */
guint fl_dump_syntax_count_words(const char *line, const char *end);

/* What follows the first `count` words. */
const char *fl_dump_syntax_skip_words(const char *line, guint count);

/* A line beneath a header. What begins after more than `prefix_words` is someone else's. */
struct fl_stack_line fl_dump_syntax_stack_line(const char *line, guint prefix_words);

/* The two lines of the JVM's deadlock section that tie a lock to its holder. */
bool fl_dump_syntax_deadlock_lock(const char *line, guint64 *ret_address);
bool fl_dump_syntax_deadlock_holder(const char *line, struct fl_span *ret_name);
