#include "core/init/redact.h"

#include "core/init/draft.h"
#include "core/init/words.h"
#include "lib/text.h"

/* These two are for what fl_setting_name() returns. */
#define SECRET_NAME                                                                                \
    "passw|passphrase|passcode|secret|token(?!iz)|credential|private_?key|api_?key|"               \
    "(?<!by)pass(_|\\d*$)|pwd|keys?(_(id|base|base64|b64|data|pem|json|value)|_?\\d+)?$|"          \
    "(^|_)(key|auth)_(?!(.*_)?(ur[li]|host|port|mode|method|provider|(de)?serializer|prefix|"      \
    "alias|"                                                                                       \
    "name|algorithm|store)$)|otlp_.*headers$|"                                                     \
    "(^|_)(pw|auth|authorization|bearer|cookie|creds?|dsn|hmac|jwt|licen[cs]e|pat|pepper|pin|"     \
    "salt|session(_?id)?|sig|signature|webhook(_url)?)$"
#define NAME_ABOUT_A_SECRET "_(file|path|dir|enabled|ttl|timeout|expiration|size|length|type)$"

/* A name up to its value: name=, "name": or --name. The colon of a host's port is none. */
#define ASSIGNMENT                                                                                 \
    "(?<![\\w.-])(?|([\\w.-]++)[\\\\\"'\\]]*+\\s*+(?:=|:(?!//|\\d{2,5}\\b))\\s*+|"                 \
    "(-[\\w.-]++)\\s++(?!-))"

/* A switch, nothing at all, or a pointer to a secret that is kept elsewhere. */
#define HARMLESS_VALUE                                                                             \
    "\\A([\"']?)((?i:true|false)|" FL_BLANK "|\\$[A-Z_][A-Z0-9_]*+|\\$\\{(env:)?\\w++\\}|)\\1"     \
    "[\"';]?(\\s|\\z)"

#define HTTP_CREDENTIALS "(?<![\\w-])(?:(?i:bearer|basic)|Token) ++(?!" FL_BLANK ")[\\w+/.~-]{8}"
#define PRIVATE_KEY "PRIVATE KEY( BLOCK)?-----"

static const char *const secret_shapes[] = {
    "://(?![^\\s@:/]*+:\\$\\{env:\\w++\\}@)[^\\s@/]*+@", /* A URL's user or password. */
    "://[^\\s@:/]*+:(?!\\d++/|\\$\\{)[^\\s@]*+@",        /* Likewise, with a stray slash. */
    "(?i)jdbc:oracle:\\w++:[^\\s@]++@|:[^\\s@:]++@(tcp|unix)\\(",
    (HTTP_CREDENTIALS),
    "(?<!\\S)(-u|--user)[ =]*+[^\\s:]++:[^\\s$]",
    "\\b(mysql|mariadb)\\w*+ [^\\n]{0,200}(?<!\\S)-p[^\\s$\"]",
    "\\beyJ[\\w-]{8,}+\\.[\\w-]{8}",           /* A JSON web token. */
    "\\b(A[KS]IA[A-Z0-9]{16}|AIza[\\w-]{30})", /* Access keys of AWS and Google. */
    "\\b(gh[opsu]_|github_pat_|glpat-|xox[abprs]-|sk[-_])[\\w-]{16}",
    "(?i)<[\\w.-]*(password|secret|token)>\\s*+[^<\\s]",
    "hooks\\.slack\\.com/|/api/webhooks/",
    PRIVATE_KEY,
};

enum {
    SECRET_LENGTH_MIN = 4,
    DISTINCT_LENGTH = 8, /* A shorter secret could be part of another word by chance. */
};

void fl_redact_learn(GPtrArray *known, const char *value)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(value));

    /* Ports and switches are kept in Secrets too, and would be found everywhere. */
    if (strlen(trimmed) >= SECRET_LENGTH_MIN && !fl_matches("(?i)^(\\d{1,5}|true|false)$", trimmed))
        g_ptr_array_add(known, g_steal_pointer(&trimmed));
}

static bool is_secret_name(const char *spelling)
{
    g_autofree char *name = fl_setting_name(spelling);

    return fl_matches(SECRET_NAME, name) && !fl_matches(NAME_ABOUT_A_SECRET, name);
}

bool fl_redact_is_secret_setting(const char *name, const char *value)
{
    return is_secret_name(name) && !fl_matches("(?i)\\A(true|false|yes|no|)\\z", value);
}

static bool contains_known(const char *text, const char *secret)
{
    size_t length = strlen(secret);

    for (const char *at = text; (at = strstr(at, secret)); at++)
        if (length >= DISTINCT_LENGTH ||
            ((at == text || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[length])))
            return true;
    return false;
}

static bool assigns_secret(const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    int end;

    for (g_regex_match(fl_pattern(ASSIGNMENT), text, 0, &match);
         g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, NULL, &end);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (is_secret_name(name) && !fl_matches(HARMLESS_VALUE, text + end))
            return true;
    }
    return false;
}

bool fl_redact_finds_secret(const GPtrArray *known, const char *text)
{
    for (guint i = 0; i < known->len; i++)
        if (contains_known(text, known->pdata[i]))
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(secret_shapes); i++)
        if (fl_matches(secret_shapes[i], text))
            return true;
    return assigns_secret(text);
}

/* Where a secret ends is anyone's guess, so all of the word goes but an option's name. */
static char *redact_word(const GPtrArray *known, const char *previous, const char *word)
{
    g_autofree char *pair = g_strconcat(previous, " ", word, NULL);
    g_autofree char *option = g_strndup(word, strcspn(word, "=") + 1);

    if (fl_redact_finds_secret(known, word))
        return fl_matches("\\A(-[\\w.-]++|[A-Z_]++)=", option) && !g_str_has_suffix(word, "=") &&
                       !fl_redact_finds_secret(known, option)
                   ? g_strconcat(option, FL_BLANK, NULL)
                   : g_strdup(FL_BLANK);
    bool is_secret_value = !g_str_has_suffix(previous, "=") &&
                           !fl_redact_finds_secret(known, previous) &&
                           fl_redact_finds_secret(known, pair);
    return g_strdup(is_secret_value ? FL_BLANK : word);
}

static char *redact_script(const GPtrArray *known, const char *script)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *previous = g_strdup("");

    if (!fl_redact_finds_secret(known, script))
        return g_strdup(script);
    for (const char *at = script; *at;) {
        size_t length = fl_word_length(at, true);
        length -= length > 1 && at[length - 1] == ';';
        char *word = g_strndup(at, length);
        g_autofree char *redacted = redact_word(known, previous, word);
        size_t gap = strspn(at + length, FL_SPACES ";");
        g_string_append_len(g_string_append(out, redacted), at + length, (gssize)gap);
        at += length + gap;
        g_free(previous);
        previous = word;
    }
    /* A here-document has no shell words to go by. */
    bool is_clean =
        !fl_matches("<<|" PRIVATE_KEY, script) && !fl_redact_finds_secret(known, out->str);
    return g_strdup(is_clean ? out->str : FL_BLANK);
}

GStrv fl_redact_command(const GPtrArray *known, char *const *argv)
{
    GStrv redacted = g_new0(char *, g_strv_length((char **)argv) + 1);
    bool is_mysql = argv[0] && fl_matches("(^|/)(mysql|mariadb)\\w*$", argv[0]);

    for (size_t i = 0; argv[i]; i++) {
        const char *previous = i > 0 ? argv[i - 1] : "";
        if (is_mysql && fl_matches("^-p.", argv[i]))
            redacted[i] = g_strdup("-p" FL_BLANK);
        else if (fl_matches(FL_SCRIPT_OPTION, previous))
            redacted[i] = redact_script(known, argv[i]);
        else
            redacted[i] = redact_word(known, previous, argv[i]);
    }
    return redacted;
}
