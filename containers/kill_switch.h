/* A file in the state folder that ends every run, and blocks new ones, for as long as it is there.
 */
#pragma once

#include "lib/error.h"

/* The path of one that is on, in our folder or in fl_state_other_folder(); or NULL. */
char *fl_kill_switch_find(void);

bool fl_kill_switch_turn_on(GError **error);

/* Fails if one is still on afterwards. */
bool fl_kill_switch_turn_off(GError **error);
