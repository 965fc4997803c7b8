/* What HotSpot's flags came to, and whether an option took effect. */
#pragma once

#include "lib/jvm/version.h"

/* The -XX:+PrintFlagsFinal or `VM.flags -all` listing, as a table from name to value. */
GHashTable *fl_jvm_flags_parse(const char *listing);

struct fl_jvm_settings {
    GHashTable *flags;
    const char *arguments;         /* As `VM.command_line` gives them. */
    struct fl_jdk_version version; /* Zeroed if it is unknown. */
};

/* Fails on the first option that did not take effect. One may override an earlier one of them. */
bool fl_jvm_check_options(const char *const *options, const struct fl_jvm_settings *jvm,
                          GError **error);

/* Why MaxRAMPercentage did not size a heap that nothing else was meant to size, or NULL. */
const char *fl_jvm_explain_small_heap(const struct fl_jvm_settings *jvm);
