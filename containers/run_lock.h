/* The lock that lets one run at a time use the host. It goes with its holder, however that ends. */
#pragma once

#include "lib/error.h"

typedef struct fl_run_lock fl_run_lock;

/* How often to try again while waiting for it. */
#define FL_RUN_LOCK_POLL_SECONDS 0.05

/* NULL if another process holds it or, with `error` set, if it cannot be had at all. */
fl_run_lock *fl_run_lock_try(GError **error);

/* Accepts NULL. */
void fl_run_lock_release(fl_run_lock *lock);
