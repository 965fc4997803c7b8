/* What an output stream may be sent beyond plain lines. */
#pragma once

#include <stdbool.h>

/* 0 unless it is a terminal that can rewrite a line, and no CI job's. */
int fl_tty_columns(int fd);

bool fl_tty_takes_colour(int fd);
