#include "lib/http_syntax.h"

#include "lib/text.h"

#define LOOPBACK_ORIGIN "http://127.0.0.1:" FL_PORT_VARIABLE

bool fl_port_check(const char *text, GError **error)
{
    return fl_streq(text, FL_PORT_VARIABLE) ||
           g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT16, NULL, NULL) ||
           fl_fail(error, "\"%.80s\" is not a port; write \"%s\", or a number from 1 to 65535",
                   text, FL_PORT_VARIABLE);
}

/* What precedes the URL, its scheme, user, host and port, and the rest. Fewer if it is none. */
static GStrv split_url(const char *url)
{
    return g_regex_split_simple("^(https?://)([^/?#@]*@|)(\\[[^]/]*\\]|[^/?#:]*)(:[^/?#]*|)", url,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool fl_url_check_loopback(const char *url, GError **error)
{
    static const char *const loopback[] = {"127.0.0.1", "localhost", "[::1]", "0.0.0.0", NULL};
    g_auto(GStrv) parts = split_url(url);
    const char *host = g_strv_length(parts) < 5 ? "" : parts[3];

    return g_strv_contains(loopback, host) ||
           fl_fail(error,
                   "faultlab sends requests only to the service that it starts, so it refuses "
                   "the host \"%.80s\"; write 127.0.0.1, and put any name in a Host header",
                   host);
}

static bool check_origin(const char *host, const char *port, GError **error)
{
    if (!g_regex_match_simple("\\A([-\\w.]+|\\[[0-9a-f:.]+\\])\\z", host, G_REGEX_RAW, 0))
        return fl_fail(error, "\"%.80s\" is not a host; write a name or an address", host);
    return !port[0] || fl_port_check(port + 1, error);
}

char *fl_url_complete(const char *text, GError **error)
{
    g_autofree char *typed = g_strstrip(g_strdup(text));
    g_autofree char *url = g_strconcat(typed[0] == '/' ? LOOPBACK_ORIGIN : "", typed, NULL);
    g_auto(GStrv) parts = split_url(url);

    if (g_strv_length(parts) < 5) {
        (void)fl_fail(error, "this is not an HTTP URL; write \"" LOOPBACK_ORIGIN "/path\", or "
                             "only \"/path\"");
        return NULL;
    }
    if (g_regex_match_simple("[\\x00-\\x20\\x7f]", url, G_REGEX_RAW, 0)) {
        (void)fl_fail(error, "a URL holds no spaces or line breaks; write a space as %%20");
        return NULL;
    }
    g_autofree char *scheme = g_ascii_strdown(parts[1], -1);
    g_autofree char *host = g_ascii_strdown(parts[3], -1);
    return check_origin(host, parts[4], error)
               ? g_strconcat(scheme, parts[2], host, parts[4], parts[5], NULL)
               : NULL;
}

int fl_url_port(const char *url)
{
    g_auto(GStrv) parts = split_url(url);

    if (g_strv_length(parts) >= 5 && parts[4][0])
        return (int)g_ascii_strtoll(parts[4] + 1, NULL, 10);
    return g_str_has_prefix(url, "https") ? 443 : 80;
}

bool fl_header_check(const char *name, const char *value, GError **error)
{
    if (!g_regex_match_simple("\\A[-!#$%&'*+.^_`|~0-9A-Za-z]+\\z", name, 0, 0))
        return fl_fail(error,
                       "\"%.80s\" cannot name a header; write a name such as Content-Type, without "
                       "a colon or spaces",
                       name);
    return !strpbrk(value, "\r\n") ||
           fl_fail(error, "the value of %s holds a line break; keep it to one line", name);
}
