#pragma once

#include "core/host/catalog.h"

/* A JSON Schema for scenario files, with the params of every plugin that loads. */
cJSON *fl_schema_build(fl_catalog *catalog);
