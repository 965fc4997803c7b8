/* The folder that holds the journals, the lock and the kill switch. Each user has one. */
#pragma once

#include "lib/error.h"

#include <sys/types.h>

/* FAULTLAB_STATE_DIR, or our user's default. */
char *fl_state_folder(void);

bool fl_state_is_chosen(void);

/* The default folder of the same person's runs with sudo if this is without, and vice versa. */
char *fl_state_other_folder(void);

/* Fails as unsupported if no journal could be created there. */
bool fl_state_check(GError **error);

/* open() in the folder, which is made if need be. */
int fl_state_open(const char *name, int flags, mode_t mode);

/* Removes a default folder if it is empty, faultlab made it, and no run has it locked. */
void fl_state_tidy(const char *folder);
