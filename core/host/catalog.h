/* The plugins that can be found, each described on first use. */
#pragma once

#include "lib/json.h"

typedef struct fl_plugin_info {
    char *name;
    char *path;
    cJSON *description; /* NULL if it does not load; `problem` then says why. */
    char *problem;
} fl_plugin_info;

typedef struct fl_catalog fl_catalog;

/* An earlier folder wins. */
fl_catalog *fl_catalog_new(const char *const *folders);
void fl_catalog_free(fl_catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_catalog, fl_catalog_free)

/* The names are borrowed from the catalog. */
GPtrArray *fl_catalog_names(const fl_catalog *catalog);

/* NULL if no file has that name. */
const fl_plugin_info *fl_catalog_get(fl_catalog *catalog, const char *name);
