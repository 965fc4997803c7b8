/* The processes that run under a trial's limits, as /proc shows them. */
#pragma once

#include "lib/error.h"

#include <faultlab/plugin.h>

/* Their PIDs on the host, as ints. */
GArray *fl_processes_list(const struct fl_trial *trial);

/* Their threads together, or NaN if none runs. */
double fl_processes_count_threads(const struct fl_trial *trial);

/* What they, and the children that they have reaped, have read from any disk. NaN if unknown. */
double fl_processes_count_read_bytes(const struct fl_trial *trial);

/* 0 if it has gone. */
double fl_process_count_threads(int pid);

/* By the name that the kernel has for it. */
bool fl_process_has_thread(int pid, const char *name);

/* False for a zombie too. */
bool fl_process_is_alive(int pid);

/* The text of /proc/PID/NAME, or NULL. */
char *fl_process_read(int pid, const char *name);

/* The path of a file that it has mapped and that holds `part`, as it sees the path. Or NULL. */
char *fl_process_find_mapping(int pid, const char *part);

/* What its descriptors lead to: paths, and the likes of "socket:[123]". */
GPtrArray *fl_process_list_open(int pid);

/* Whether it has a handler for the signal. */
bool fl_process_catches(int pid, int signal_number);
