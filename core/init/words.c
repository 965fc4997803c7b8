#include "core/init/words.h"

#include "lib/text.h"

size_t fl_word_length(const char *text, bool knows_backslash)
{
    const char *at = text;

    for (char quote = 0; *at && (quote || !strchr(FL_SPACES, *at)); at++) {
        if (knows_backslash && quote != '\'' && at[0] == '\\' && at[1])
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && strchr("\"'", *at))
            quote = *at;
    }
    return (size_t)(at - text);
}

char *fl_word_unquote(const char *word, size_t length)
{
    g_autofree char *quoted = g_strndup(word, length);

    return g_regex_replace(fl_pattern("(?|\"([^\"]*+)\"|'([^']*+)')"), quoted, -1, 0, "\\1", 0,
                           NULL);
}

char *fl_setting_name(const char *spelling)
{
    const char *start = spelling + (g_str_has_prefix(spelling, "-D") ? 2 : strspn(spelling, "-"));
    GString *name = g_string_new(NULL);

    for (const char *at = start; *at; at++) {
        if (at > start && g_ascii_islower(at[-1]) && g_ascii_isupper(*at))
            g_string_append_c(name, '_');
        g_string_append_c(name, g_ascii_isalnum(*at) ? g_ascii_tolower(*at) : '_');
    }
    return g_string_free(name, false);
}
