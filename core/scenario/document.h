/* JSON trees that remember where each value was written, through copies and merges. */
#pragma once

#include "core/scenario/yaml.h"

typedef struct fl_document fl_document;

fl_document *fl_document_new(const char *file_name);
void fl_document_free(fl_document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_document, fl_document_free)

/* The caller owns the trees that these return. */
cJSON *fl_document_parse(fl_document *document, const char *text, size_t length, GError **error);
cJSON *fl_document_parse_yaml(fl_document *document, const char *text, size_t length,
                              GError **error);
cJSON *fl_document_copy(fl_document *document, const cJSON *node);

/* About how much memory all copies and patches so far have taken. */
size_t fl_document_copied_bytes(const fl_document *document);

/*
 * Another program's file: an array of its YAML documents or JSON values. Duplicate keys are left
 * for fl_document_check_keys(), and an error quotes nothing from the text.
 */
cJSON *fl_document_parse_series(fl_document *document, const char *text, size_t length,
                                const struct fl_yaml_rules *rules, GError **error);

/* Refuses a duplicate key in the node, or up to `depth` levels beneath it. */
bool fl_document_check_keys(const fl_document *document, const cJSON *node, int depth,
                            GError **error);

/* Reads JSON, or else takes the text as a string. `origin` stands in for a line and column. */
cJSON *fl_document_parse_value(fl_document *document, const char *text, const char *origin,
                               GError **error);

/* Applies an RFC 7396 merge patch to one member of `target`: the one with the patch's key. */
void fl_document_patch(fl_document *document, cJSON *target, const cJSON *patch);

/* "FILE:LINE:COLUMN: arms.fault.container" */
char *fl_document_locate(const fl_document *document, const cJSON *node);

/* Puts the node's location before an error that is already set. */
void fl_document_blame(const fl_document *document, const cJSON *node, GError **error);

#define fl_fail_at(document, node, error, ...)                                                     \
    ((void)fl_fail(error, __VA_ARGS__), fl_document_blame(document, node, error), false)
