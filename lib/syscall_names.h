/* What system calls and their errors are called. */
#pragma once

#include "lib/error.h"

/* Fails, with a suggestion, unless some architecture has a call of this name. */
bool fl_syscall_check_name(const char *name, GError **error);

/* Negative if this architecture has no such call. */
int fl_syscall_number(const char *name);

/* Why a program may never make this call, and what to name instead. */
char *fl_syscall_explain_absence(const char *name);

/* Reads "EPERM", in any letter case, or its number. */
bool fl_errno_parse(const char *text, int *ret_number, GError **error);
