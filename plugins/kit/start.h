/* Starting a program that is told of a port. */
#pragma once

#include "lib/port.h"

#include <faultlab/plugin.h>

/* host->start(), with ${PORT} filled in in argv and, if it is reserved, PORT in the environment. */
const struct fl_process *fl_start_with_port(const struct fl_host *host, const fl_port *port,
                                            struct fl_command command);
