#include "lib/jvm/flags.h"

#include "lib/text.h"

/* JDK 8 drops a longer JAVA_TOOL_OPTIONS whole, and further options, without a word. */
enum {
    JDK8_BYTES_MAX = 1023,
    JDK8_OPTIONS_MAX = 64,
};

static const struct shorthand {
    const char *prefix;
    const char *flag;
} shorthands[] = {
    {"-Xmx", "MaxHeapSize"},
    {"-Xms", "InitialHeapSize"},
    {"-Xmn", "MaxNewSize"},
    {"-Xss", "ThreadStackSize"},
};

static const struct shorthand *find_shorthand(const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shorthands); i++)
        if (g_str_has_prefix(option, shorthands[i].prefix))
            return &shorthands[i];
    return NULL;
}

char *fl_jvm_flag_name(const char *option)
{
    const struct shorthand *shorthand = find_shorthand(option);

    if (shorthand)
        return g_strdup(shorthand->flag);
    if (!g_str_has_prefix(option, "-XX:"))
        return NULL;
    const char *name = option + strlen("-XX:");
    name += *name == '+' || *name == '-';
    return g_strndup(name, strcspn(name, "=:"));
}

const char *fl_jvm_flag_value(const char *option)
{
    const struct shorthand *shorthand = find_shorthand(option);

    if (shorthand)
        return option + strlen(shorthand->prefix);
    const char *name = option + strlen("-XX:");
    const char *joint = strpbrk(name, "=:");
    if (!joint)
        return *name == '-' ? "false" : "true";
    return joint + (g_str_has_prefix(joint, ":=") ? 2 : 1);
}

bool fl_jvm_flag_is_alias(const char *flag, const struct fl_jdk_version *version)
{
    static const char *const of_xlog[] = {
        "PrintCompressedOopsMode", "PrintSharedSpaces",         "TraceBiasedLocking",
        "TraceClassLoading",       "TraceClassLoadingPreorder", "TraceClassPaths",
        "TraceClassResolution",    "TraceClassUnloading",       "TraceExceptions",
        "TraceJVMTIObjectTagging", "TraceLoaderConstraints",    "TraceMonitorInflation",
        "TraceRedefineClasses",    "TraceSafepointCleanupTime", NULL,
    };

    return (g_strv_contains(of_xlog, flag) && fl_jdk_range_contains("9-15", version)) ||
           (fl_streq(flag, "DefaultMaxRAMFraction") && fl_jdk_range_contains("9-21", version)) ||
           (fl_streq(flag, "CreateMinidumpOnCrash") && fl_jdk_range_contains("9-25", version));
}

char *fl_jvm_refused_option(const char *output)
{
    static const char flag_lead[] = "Unrecognized VM option '";
    static const char option_lead[] = "Unrecognized option: ";
    const char *flag = strstr(output, flag_lead);
    const char *option = strstr(output, option_lead);

    if (flag) {
        flag += strlen(flag_lead);
        g_autofree char *text = g_strndup(flag, strcspn(flag, "'\n"));
        /* Its + or - is not repeated. */
        return g_strconcat(strchr(text, '=') ? "-XX:" : "-XX:+", text, NULL);
    }
    option = option ? option + strlen(option_lead) : NULL;
    return option ? g_strndup(option, strcspn(option, "\n")) : NULL;
}

/* The JVM knows both kinds of quote, and no backslash escapes. */
char *fl_jvm_escape(const char *text)
{
    GString *escaped = g_string_new(text);

    g_string_replace(escaped, "\"", "\"'\"'\"", 0);
    return g_string_free(escaped, false);
}

char *fl_jvm_tool_options(const char *existing, const char *const *options)
{
    GString *text = g_string_new(existing);

    for (; *options; options++) {
        if (text->len)
            g_string_append_c(text, ' ');
        if (!strpbrk(*options, " \t\n\r\f\v'\"")) {
            g_string_append(text, *options);
            continue;
        }
        g_autofree char *inside = fl_jvm_escape(*options);
        g_string_append_printf(text, "\"%s\"", inside);
    }
    return g_string_free(text, false);
}

static int count_options(const char *text)
{
    bool is_between = true;
    char quote = '\0';
    int count = 0;

    for (; *text; text++) {
        bool is_gap = !quote && g_ascii_isspace(*text);
        count += is_between && !is_gap;
        is_between = is_gap;
        if (*text == quote)
            quote = '\0';
        else if (!quote && strchr("'\"", *text))
            quote = *text;
    }
    return count;
}

bool fl_jvm_check_tool_options(const char *text, const struct fl_jdk_version *version,
                               GError **error)
{
    static const char cure[] = "move options to the command line, or use a later JDK";

    if (version->parts[0] > 8)
        return true;
    if (strlen(text) > JDK8_BYTES_MAX)
        return fl_fail(
            error,
            "with jvm_args, JAVA_TOOL_OPTIONS has %zu bytes, and JDK 8 ignores one of over %d; %s",
            strlen(text), JDK8_BYTES_MAX, cure);
    return count_options(text) <= JDK8_OPTIONS_MAX ||
           fl_fail(error,
                   "with jvm_args, JAVA_TOOL_OPTIONS has %d options, and JDK 8 reads only the "
                   "first %d; %s",
                   count_options(text), JDK8_OPTIONS_MAX, cure);
}
