/* The kernel's list format for CPUs and NUMA nodes: "0-3,8". */
#pragma once

#include "lib/error.h"

#include <sched.h>

bool fl_cpulist_parse(const char *text, cpu_set_t *ret_set, GError **error);
char *fl_cpulist_format(const cpu_set_t *set);

/* How many entries a list under /sys has; 0 if it cannot be read. */
int fl_cpulist_count_in(const char *folder, const char *name);
