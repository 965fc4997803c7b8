/* Where and how a result came about. */
#pragma once

#include "lib/json.h"

/* A table of reports/layout.h, with a topic and a sentence a row: when, the host, how busy. */
GPtrArray *fl_provenance_facts(const cJSON *result);

/* Likewise for what was simulated or injected, and then the notes and warnings. */
GPtrArray *fl_provenance_caveats(const cJSON *result);

/* The command line that repeats the run, with its seed and into a new folder. */
char *fl_provenance_command(const cJSON *result);
