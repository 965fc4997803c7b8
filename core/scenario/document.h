/* JSON trees that remember where each value was written, through copies and merges. */
#pragma once

#include "lib/error.h"
#include "lib/json.h"

typedef struct fl_document fl_document;

fl_document *fl_document_new(const char *file_name);
void fl_document_free(fl_document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_document, fl_document_free)

/* The caller owns the trees that these return. */
cJSON *fl_document_parse(fl_document *document, const char *text, size_t length, GError **error);
cJSON *fl_document_copy(fl_document *document, const cJSON *node);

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
