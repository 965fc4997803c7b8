/* Descriptors, bounded reads and the clock. */
#pragma once

#include "lib/error.h"

#include <dirent.h>

#define FL_MIB ((size_t)1 << 20)

/* Closes *fd if it is open, and marks it closed. */
void fl_close(int *fd);
#define fl_auto_close __attribute__((cleanup(fl_close)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

/* Reads to the end, and refuses more than limit_bytes. `name` is for messages. */
GString *fl_read_all(int fd, const char *name, size_t limit_bytes, GError **error);

/* Opens a file that a workload could have swapped for a link or a pipe. */
int fl_open_regular(const char *path, GError **error);

/* Both of the above. */
GString *fl_read_regular(const char *path, size_t limit_bytes, GError **error);

/* Whether an open file or folder has lost its last name. */
bool fl_is_deleted(int fd);

/* A path that leads to the open file or folder, whatever has become of its name. */
char *fl_path_of_fd(int fd);

/* Sets errno on failure. */
bool fl_write_all(int fd, const void *data, size_t size);

/* The trimmed text of a small file under /proc or /sys, or NULL. */
char *fl_read_kernel_file(const char *folder, const char *name);

/* The number after the label that starts a line of such a file, or NaN. */
double fl_read_kernel_number(const char *folder, const char *name, const char *label);

/* What follows `root` in `path`, or NULL if the path is not beneath it. */
const char *fl_path_beneath(const char *path, const char *root);

/* The paths in a folder that end in `suffix`, sorted, without hidden ones. Empty if unreadable. */
GPtrArray *fl_list_folder(const char *folder, const char *suffix);

/* Seconds on the monotonic clock, which all processes share. */
double fl_now(void);

/* The time left, as a timeout for poll(). */
int fl_millis_until(double deadline);

/* False if the deadline came first. */
bool fl_wait_readable(int fd, double deadline);
