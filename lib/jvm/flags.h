/* HotSpot's options: what they set, and passing them. */
#pragma once

#include "lib/jvm/version.h"

/* The flag that an option sets ("MaxHeapSize" for -Xmx1g), or NULL if it sets none. */
char *fl_jvm_flag_name(const char *option);

/* What such an option sets it to, as typed: "1g" for -Xmx1g, and "true" for -XX:+UseZGC. */
const char *fl_jvm_flag_value(const char *option);

/* Whether this JDK takes the name as an old one for something else, and so does not list it. */
bool fl_jvm_flag_is_alias(const char *flag, const struct fl_jdk_version *version);

/* The option that a JVM's output names as the reason why it did not start, or NULL. */
char *fl_jvm_refused_option(const char *output);

/* The text as it stands between double quotes in JAVA_TOOL_OPTIONS. */
char *fl_jvm_escape(const char *text);

/* `existing`, which may be NULL, and then the options, quoted for JAVA_TOOL_OPTIONS. */
char *fl_jvm_tool_options(const char *existing, const char *const *options);

/* Fails if this JDK would not read all of that text. */
bool fl_jvm_check_tool_options(const char *text, const struct fl_jdk_version *version,
                               GError **error);
