/* Keeps the values of ${env:NAME} out of everything that is stored. */
#pragma once

#include "lib/json.h"

#define FL_MASK "***"

/* `secrets` is an array of owned strings. */
void fl_secrets_add(GPtrArray *secrets, const char *value);

/*
 * Moves `pending` to `masked`. Unless `is_end`, a tail that may be the start of a secret stays
 * pending, so that a secret split across two reads is still found.
 */
void fl_secrets_mask_stream(const GPtrArray *secrets, GString *pending, GString *masked,
                            bool is_end);

char *fl_secrets_mask(const GPtrArray *secrets, const char *text);
void fl_secrets_mask_json(const GPtrArray *secrets, cJSON *tree);

/* Masks the values under every "env" and "headers" key of a scenario or a part of one. */
void fl_secrets_mask_settings(cJSON *tree);
