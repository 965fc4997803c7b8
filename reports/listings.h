/* The text form of each listing, rendered from the same JSON that --json prints. */
#pragma once

#include "lib/json.h"

void fl_listing_catalog(GString *out, const cJSON *listing);
void fl_listing_description(GString *out, const cJSON *listing);
void fl_listing_validation(GString *out, const cJSON *listing);
void fl_listing_jdks(GString *out, const cJSON *listing);
void fl_listing_doctor(GString *out, const cJSON *listing);
void fl_listing_cleanup(GString *out, const cJSON *listing);
void fl_listing_attempt(GString *out, const cJSON *attempt);
void fl_listing_stop(GString *out, const cJSON *listing);
void fl_listing_resume(GString *out, const cJSON *listing);
