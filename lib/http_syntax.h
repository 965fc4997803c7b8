/* What may stand in a request to the service under test: its port, URL and headers. */
#pragma once

#include "lib/error.h"
#include "lib/port_variables.h"

/* Takes a number or FL_PORT_VARIABLE. */
bool fl_port_check(const char *text, GError **error);

/* The URL in its one spelling, or the whole URL for a path on the trial's port. */
char *fl_url_complete(const char *text, GError **error);

/* Of such a URL. */
bool fl_url_check_loopback(const char *url, GError **error);

/* Of a whole URL, with FL_PORT_VARIABLE replaced. */
int fl_url_port(const char *url);

/* The error never quotes the value, which may be a secret. */
bool fl_header_check(const char *name, const char *value, GError **error);
