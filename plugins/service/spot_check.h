/* Looks for the failures that the user's load tool may have missed, with one GET for each URL. */
#pragma once

#include "plugins/service/config.h"

/* A tool that counts its errors can miss only a hang. The error says what the service did. */
bool spot_check(const struct fl_server *server, bool counts_errors, GError **error);
