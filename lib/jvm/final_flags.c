#include "lib/jvm/final_flags.h"

#include "lib/io.h"
#include "lib/jvm/flags.h"
#include "lib/text.h"

#include <math.h>

/* HotSpot's default MaxHeapSize, and the most that aligning makes of it. */
static const double HEAP_FLOOR_BYTES = 130862280;
static const double ALIGNED_HEAP_FLOOR_BYTES = 126.0 * FL_MIB;

GHashTable *fl_jvm_flags_parse(const char *listing)
{
    GHashTable *flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    /* A row is "TYPE NAME = VALUE {KIND}", with ":=" on JDK 8. A list goes on in "NAME += VALUE".
     */
    g_autoptr(GRegex) row =
        g_regex_new("^ *(?|\\w+ +(\\w+) *:?=|(\\w+) *\\+=) (.*?) *(?:\\{[^{}\\n]*\\} *)*$",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(row, listing, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);
        const char *earlier = g_hash_table_lookup(flags, name);
        g_hash_table_insert(flags, name, g_strjoin("\n", value, earlier, NULL));
    }
    return flags;
}

static bool parse_size(const char *text, double *ret_value)
{
    static const char suffixes[] = "kmgt";
    char *end;
    double value = g_ascii_strtod(text, &end);
    const char *suffix = *end ? strchr(suffixes, g_ascii_tolower(*end)) : NULL;

    if (end == text || end[suffix ? 1 : 0])
        return false;
    *ret_value = suffix ? ldexp(value, 10 * (int)(suffix - suffixes + 1)) : value;
    return true;
}

/* The last of the arguments that sets the flag, or NULL. */
static char *last_setter(const char *arguments, const char *flag)
{
    g_auto(GStrv) words = g_strsplit(arguments, " ", -1);

    for (guint i = g_strv_length(words); i-- > 0;) {
        g_autofree char *name = fl_jvm_flag_name(words[i]);
        if (fl_streq(name, flag))
            return g_strdup(words[i]);
    }
    return NULL;
}

/* In the unit of its flag. */
static bool parse_number_of(const char *option, double *ret_value)
{
    if (!parse_size(fl_jvm_flag_value(option), ret_value))
        return false;
    *ret_value /= g_str_has_prefix(option, "-Xss") ? 1024 : 1;
    return true;
}

/* How far the JVM itself may move a number: it aligns sizes, and prints six decimals. */
static double slack_of(const char *flag, double wanted, double actual, GHashTable *flags)
{
    const char *region = g_hash_table_lookup(flags, "G1HeapRegionSize");

    if (fl_streq(flag, "ThreadStackSize"))
        return 1;
    if (wanted < (double)FL_MIB)
        return 1e-6;
    /* It becomes a power of two: the one below, or on later JDKs the one above. */
    if (fl_streq(flag, "G1HeapRegionSize"))
        return fmin(wanted, actual);
    if (fl_streq(flag, "CompressedClassSpaceSize"))
        return 16 * (double)FL_MIB;
    return fmax(fmax(2 * (double)FL_MIB, wanted / 100), region ? g_ascii_strtod(region, NULL) : 0);
}

/* A flag that accumulates, such as OnError, has a line for each option. */
static bool has_line(const char *text, const char *line)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    return fl_streq(text, line) || g_strv_contains((const char *const *)lines, line);
}

/* A value that is only near the option's may be the JVM's doing, or that of a later option. */
static bool flag_matches(const char *option, const char *flag, const char *actual,
                         const struct fl_jvm_settings *jvm)
{
    const char *wanted = fl_jvm_flag_value(option);
    g_autofree char *last = last_setter(jvm->arguments, flag);
    double wanted_number;
    double actual_number;
    double last_number;

    if (has_line(actual, wanted))
        return true;
    if (!parse_number_of(option, &wanted_number) || !parse_size(actual, &actual_number))
        return strstr(actual, wanted) && fl_streq(last, option);
    double gap = fabs(actual_number - wanted_number);
    if (last && parse_number_of(last, &last_number) && fabs(actual_number - last_number) < gap)
        return false;
    return gap < slack_of(flag, wanted_number, actual_number, jvm->flags);
}

/* What an option shares with any that overrides it. */
static char *override_key(const char *option)
{
    char *flag = fl_jvm_flag_name(option);

    if (flag)
        return flag;
    return g_str_has_prefix(option, "-D") ? g_strndup(option, strcspn(option, "="))
                                          : g_strdup(option);
}

static bool is_overridden_later(const char *const *option, const char *key)
{
    while (*++option) {
        g_autofree char *later = override_key(*option);
        if (fl_streq(later, key))
            return true;
    }
    return false;
}

static bool check_argument(const char *option, const char *key, const char *arguments,
                           GError **error)
{
    g_autofree char *all = g_strdup_printf(" %s ", arguments);
    g_autofree char *ours = g_strdup_printf(" %s ", option);
    g_autofree char *rival = g_strdup_printf(" %s=", key);
    const char *found = g_strrstr(all, ours);

    if (!found)
        return fl_fail(error, "%s did not take effect: the JVM did not receive it", option);
    if (strstr(found + 1, rival))
        return fl_fail(error, "%s did not take effect: a later option overrides it", option);
    return true;
}

/* The JVM keeps such a share in its flag even where an explicit size makes it moot. */
static bool check_heap_share(const char *const *options, const char *option, const char *arguments,
                             GError **error)
{
    bool is_maximum =
        g_str_has_prefix(option, "-XX:MaxRAMP") || g_str_has_prefix(option, "-XX:MaxRAMF");
    const char *size_flag = is_maximum ? "MaxHeapSize" : "InitialHeapSize";
    g_auto(GStrv) words = g_strsplit(arguments, " ", -1);

    if (!is_maximum && !g_str_has_prefix(option, "-XX:InitialRAM"))
        return true;
    for (char **word = words; *word; word++) {
        g_autofree char *flag = fl_jvm_flag_name(*word);
        if (fl_streq(flag, size_flag) && !g_strv_contains(options, *word))
            return fl_fail(error, "%s did not take effect: %s overrides it; remove one of them",
                           option, *word);
    }
    return true;
}

static bool check_flag(const char *option, const char *flag, const struct fl_jvm_settings *jvm,
                       GError **error)
{
    const char *actual = g_hash_table_lookup(jvm->flags, flag);

    if (!actual && fl_jvm_flag_is_alias(flag, &jvm->version)) {
        g_autofree char *last = last_setter(jvm->arguments, flag);
        return !last || fl_streq(last, option)
                   ? check_argument(option, flag, jvm->arguments, error)
                   : fl_fail(error, "%s did not take effect: %s overrides it; remove one of them",
                             option, last);
    }
    if (!actual)
        return fl_fail(error, "%s did not take effect: this JVM has no flag %s; remove it", option,
                       flag);
    if (flag_matches(option, flag, actual, jvm))
        return true;
    /* Each one starts a recording, but the flag keeps only the last. */
    if (fl_streq(flag, "StartFlightRecording"))
        return check_argument(option, flag, jvm->arguments, error);
    return fl_fail(
        error, "%s did not take effect: the JVM runs with %s=%s; remove it, or what overrides it",
        option, flag, actual);
}

bool fl_jvm_check_options(const char *const *options, const struct fl_jvm_settings *jvm,
                          GError **error)
{
    for (const char *const *next = options; *next; next++) {
        const char *option = *next;
        g_autofree char *key = override_key(option);
        g_autofree char *flag = fl_jvm_flag_name(option);

        /* These two name files of further options, and are no flags themselves. */
        if (is_overridden_later(next, key) || fl_streq(flag, "Flags") ||
            fl_streq(flag, "VMOptionsFile"))
            continue;
        bool has_effect = flag ? check_flag(option, flag, jvm, error)
                               : check_argument(option, key, jvm->arguments, error);
        if (!has_effect || !check_heap_share(options, option, jvm->arguments, error))
            return false;
    }
    return true;
}

static bool is_set(const struct fl_jvm_settings *jvm, const char *flag)
{
    g_autofree char *option = last_setter(jvm->arguments, flag);

    return option != NULL;
}

const char *fl_jvm_explain_small_heap(const struct fl_jvm_settings *jvm)
{
    const char *text = g_hash_table_lookup(jvm->flags, "MaxHeapSize");
    double heap_bytes;

    if (!text || !parse_size(text, &heap_bytes) || heap_bytes > ALIGNED_HEAP_FLOOR_BYTES ||
        !(is_set(jvm, "MaxRAMPercentage") || is_set(jvm, "MaxRAMFraction")) ||
        is_set(jvm, "MaxHeapSize") || is_set(jvm, "ErgoHeapSizeLimit"))
        return NULL;
    if (heap_bytes >= HEAP_FLOOR_BYTES)
        return "the heap is at HotSpot's floor of about 125 MiB, below which MaxRAMPercentage has "
               "no effect. For another size, use -Xmx.";
    if (is_set(jvm, "MinRAMPercentage") || is_set(jvm, "MinRAMFraction"))
        return NULL;
    return "MaxRAMPercentage had no effect: with under about 250 MiB of memory, HotSpot sizes the "
           "heap by MinRAMPercentage, which is 50. Set that too, or -Xmx.";
}
