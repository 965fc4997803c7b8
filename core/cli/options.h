/* One table of command-line options drives both parsing and --help. */
#pragma once

#include "core/cli/cli.h"

/* `words` starts at the command's name. `accepted` holds enum fl_cli_option bits. */
bool fl_options_parse(const char *const *words, unsigned accepted, struct fl_arguments *arguments,
                      GError **error);

void fl_options_describe(GString *out, unsigned accepted);

void fl_options_clear(struct fl_arguments *arguments);

/* Reads an option's number. `ret_number` is left alone if the option was not given. */
bool fl_options_number(GStrv values, const char *name, guint64 min, guint64 max,
                       guint64 *ret_number, GError **error);
