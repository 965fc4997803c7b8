/* Free ports: a trial's own, and those of its dependencies. */
#pragma once

#include "lib/error.h"
#include "lib/port_variables.h"

typedef struct fl_port {
    int lock_fd;
    char number[8]; /* Empty until it is reserved. */
} fl_port;

/* Takes a zeroed one. No other trial on this host gets the port until it is released. */
bool fl_port_reserve(fl_port *port, GError **error);

void fl_port_release(fl_port *port);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_port, fl_port_release)

/* Whether anything takes a connection there, on IPv4's loopback or IPv6's. */
bool fl_port_accepts(int number);
