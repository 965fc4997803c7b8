/* One installed JDK, and what it can do. */
#pragma once

#include "lib/json.h"
#include "lib/jvm/version.h"

typedef struct fl_jdk {
    char *home; /* With links resolved, so that one JDK has one home. */
    char *java;
    char *version_text;
    struct fl_jdk_version version;
    const char *found_in; /* NULL if only a scenario names it. */
    GHashTable *flags;    /* Probed on first use. */
    GHashTable *accepted; /* Likewise, by command line. */
} fl_jdk;

/* The real home of the JDK whose launcher is folder/bin/java, or NULL. */
char *fl_jdk_resolve_home(const char *folder);

/* The same for a `java` on PATH, which may be a link or a version manager's shim. */
char *fl_jdk_home_of_launcher(const char *launcher);

fl_jdk *fl_jdk_open(const char *home, const char *found_in, GError **error);
void fl_jdk_free(fl_jdk *jdk);

/*
 * Whether the JVM has all of these: flag names ("UseZGC") or options ("-XX:+UseZGC"). It is
 * asked, because builds of one version differ. Fails only if it cannot be asked.
 */
bool fl_jdk_supports(fl_jdk *jdk, const char *const *flags, bool *ret_supports, GError **error);

cJSON *fl_jdk_to_json(const fl_jdk *jdk);
