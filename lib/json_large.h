/* Parses a large document that repeats itself, as a result does, in about half of cJSON's memory.
 */
#pragma once

#include "lib/json.h"

/*
 * cJSON parses each value at `depth` apart. Its strings are made valid UTF-8, and equal ones are
 * shared for the life of the process. The text is used up. On failure it gives the line.
 */
cJSON *fl_json_parse_large(char *text, int depth, int *ret_line);
