/* The wait graph of one dump: threads wait for locks, and locks for their holders. */
#pragma once

#include "lib/json.h"
#include "lib/jvm/dump.h"

/* A lock that has waiters. */
struct fl_queue {
    struct fl_lock lock;
    const struct fl_thread *holder; /* NULL if the dump does not show one. */
    GPtrArray *waiters;
    struct fl_queue *next; /* The queue in which the holder itself waits, or NULL. */
    struct fl_queue *root; /* Where the chain ends. In a cycle, the longest queue. */
    bool is_in_cycle;
    guint behind; /* For a root: every thread in its chains, except its own holder. */
};

/* The dump's queues, longest first. They borrow from the dump. */
GPtrArray *fl_waits_queues(const struct fl_dump *dump);

/* Whether a thread waits for a lock whose holder only a dump with -l would name. */
bool fl_waits_need_owners(const struct fl_dump *dump);

/* "0x0000000601524b48", as the dump has it. */
char *fl_lock_address(const struct fl_lock *lock);

/* Its address, class and kind. */
cJSON *fl_lock_to_json(const struct fl_lock *lock);

/* "the ReentrantLock 0x0000000601524b48" or "the Object monitor 0x000000057372ee30". */
char *fl_lock_phrase(const struct fl_lock *lock);
