/* YAML as JSON trees. libyaml only scans it: types, aliases, merges and limits are ours. */
#pragma once

#include "core/scenario/syntax.h"
#include "lib/json.h"

struct fl_yaml_rules {
    int nesting_max;
    size_t aliased_bytes_max; /* What all aliases together may stand for. */
    bool refuses_curly_quotes;
    int values_max; /* With those that aliases stand for. */
};

/*
 * Returns an array of the documents that are not empty, and fills `positions` for them as
 * fl_syntax_scan() would. Duplicate keys are kept. An error starts with "LINE:COLUMN: ", and
 * quotes nothing from the text, which may hold secrets.
 */
cJSON *fl_yaml_read(const char *text, size_t length, const struct fl_yaml_rules *rules,
                    GArray *positions, GError **error);

/* One document in block style, which YAML 1.1 and 1.2 both read back as this tree. */
GString *fl_yaml_write(const cJSON *root);
