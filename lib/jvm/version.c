#include "lib/jvm/version.h"

/* Reads a version at *cursor and moves past it. */
static bool scan_version(const char **cursor, struct fl_jdk_version *ret_version)
{
    struct fl_jdk_version version = {0};
    const char *at = *cursor + (g_str_has_prefix(*cursor, "1.") ? 2 : 0);

    while (version.length < (int)G_N_ELEMENTS(version.parts)) {
        size_t digits = strspn(at, G_CSET_DIGITS);
        if (digits == 0 || digits > 6)
            return false;
        version.parts[version.length++] = (int)g_ascii_strtoll(at, NULL, 10);
        at += digits;
        if (!*at || !strchr("._uU", *at) || !g_ascii_isdigit(at[1]))
            break;
        if (g_ascii_tolower(*at) == 'u' && version.length == 1)
            version.length++;
        at++;
    }
    *cursor = at;
    *ret_version = version;
    return true;
}

bool fl_jdk_version_parse(const char *text, struct fl_jdk_version *ret_version)
{
    return scan_version(&text, ret_version) &&
           (!*text || *text == '+' || *text == '-' || g_ascii_isdigit(*text));
}

char *fl_jdk_version_format(const struct fl_jdk_version *version)
{
    GString *text = g_string_new(NULL);

    for (int i = 0; i < version->length; i++)
        g_string_append_printf(text, i ? ".%d" : "%d", version->parts[i]);
    return g_string_free(text, false);
}

int fl_jdk_version_compare(const struct fl_jdk_version *version,
                           const struct fl_jdk_version *pattern)
{
    for (int i = 0; i < pattern->length; i++)
        if (version->parts[i] != pattern->parts[i])
            return version->parts[i] < pattern->parts[i] ? -1 : 1;
    return 0;
}

static bool skip_token(const char **cursor, const char *token)
{
    const char *at = *cursor + strspn(*cursor, " ");

    if (!g_str_has_prefix(at, token))
        return false;
    at += strlen(token);
    *cursor = at + strspn(at, " ");
    return true;
}

/* Reads one term of a range, and says whether the version satisfies it. */
static bool scan_term(const char **cursor, const struct fl_jdk_version *version, bool *ret_holds,
                      bool *ret_is_comparison)
{
    bool allows_lower = skip_token(cursor, "<");
    bool allows_higher = !allows_lower && skip_token(cursor, ">");
    bool allows_equal = skip_token(cursor, "=") || (!allows_lower && !allows_higher);
    struct fl_jdk_version bound;

    if (!scan_version(cursor, &bound))
        return false;
    int order = fl_jdk_version_compare(version, &bound);
    *ret_is_comparison = allows_lower || allows_higher;
    if (!*ret_is_comparison && (skip_token(cursor, "..") || skip_token(cursor, "-"))) {
        struct fl_jdk_version last;
        if (!scan_version(cursor, &last) || fl_jdk_version_compare(&bound, &last) > 0)
            return false;
        *ret_holds = order >= 0 && fl_jdk_version_compare(version, &last) <= 0;
        return true;
    }
    if (!*ret_is_comparison && skip_token(cursor, "+"))
        allows_higher = true;
    *ret_holds = order == 0 ? allows_equal : (order < 0 ? allows_lower : allows_higher);
    return true;
}

/* Neighboring comparisons must all hold. Any other term is an alternative: "8, 11" is either. */
static bool evaluate(const char *at, const struct fl_jdk_version *version, bool *ret_contains)
{
    bool any_holds = false;
    bool group_holds = false;
    bool is_in_group = false;

    at += strspn(at, " ");
    do {
        bool holds;
        bool is_comparison;
        if (!scan_term(&at, version, &holds, &is_comparison))
            return false;
        if (is_in_group && is_comparison) {
            group_holds = group_holds && holds;
        } else {
            any_holds = any_holds || group_holds;
            group_holds = holds;
        }
        bool ends_group = skip_token(&at, "||");
        is_in_group = is_comparison && !ends_group;
        at += strspn(at, " ,");
        if (ends_group && !*at)
            return false;
    } while (*at);
    *ret_contains = any_holds || group_holds;
    return true;
}

/* A range's lowest member is zero, a version that it names, or the next after one. */
static bool has_member(const char *range)
{
    struct fl_jdk_version candidate = {0};

    for (const char *at = range; !fl_jdk_range_contains(range, &candidate);) {
        at += strcspn(at, G_CSET_DIGITS);
        if (!scan_version(&at, &candidate))
            return false;
        if (!fl_jdk_range_contains(range, &candidate))
            candidate.parts[candidate.length - 1]++;
    }
    return true;
}

bool fl_jdk_range_check(const char *range, GError **error)
{
    bool unused;

    if (!evaluate(range, &(struct fl_jdk_version){0}, &unused))
        return fl_fail(error,
                       "\"%s\" is not a range of JDK versions; write one such as \"17\", "
                       "\">=11 <21\" or \"8 || >=17.0.5\"",
                       range);
    return has_member(range) ||
           fl_fail(error, "no version is in \"%s\"; put \"||\" between alternatives", range);
}

bool fl_jdk_range_contains(const char *range, const struct fl_jdk_version *version)
{
    bool contains = false;

    return evaluate(range, version, &contains) && contains;
}
