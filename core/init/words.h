/* Taking apart command lines, and the names of settings. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FL_SPACES " \t\r\n\f\v"

/* The option, such as -c or -ec, after which a shell takes its script. */
#define FL_SCRIPT_OPTION "^-[a-z]{0,3}c$"

/* Up to the first space outside quotes. A shell knows backslashes too, and a JVM does not. */
size_t fl_word_length(const char *text, bool knows_backslash);

char *fl_word_unquote(const char *word, size_t length);

/* "server_port" for SERVER_PORT, --server-port, -Dserver.port and serverPort. */
char *fl_setting_name(const char *spelling);
