#include "core/scenario/syntax.h"

#include "lib/text.h"

/* cJSON reads no longer number. */
enum {
    NUMBER_LENGTH_MAX = 63
};

struct scanner {
    const char *at;
    struct fl_position position;
    GArray *positions;
    int nesting_max;
    int values_max;
    GError **error;
};

static void advance(struct scanner *scanner, size_t bytes)
{
    for (; bytes > 0; bytes--) {
        const char *byte = scanner->at++;
        if (*byte == '\n' || (*byte == '\r' && byte[1] != '\n'))
            scanner->position =
                (struct fl_position){.line = scanner->position.line + 1, .column = 1};
        else if ((*byte & 0xC0) != 0x80)
            scanner->position.column++;
    }
}

static bool refuse(const struct scanner *scanner, const char *message)
{
    return fl_fail(scanner->error, "%d:%d: %s", scanner->position.line, scanner->position.column,
                   message);
}

bool fl_syntax_is_odd_space(gunichar character)
{
    return character > 0x7F && (g_unichar_isspace(character) || g_unichar_iszerowidth(character));
}

bool fl_syntax_is_curly_quote(gunichar character)
{
    return character >= 0x2018 && character <= 0x201F;
}

/* Names the usual causes, and otherwise gives `expectation`. */
static bool refuse_unexpected(const struct scanner *scanner, const char *expectation)
{
    gunichar found = g_utf8_get_char(scanner->at);

    if (!found)
        return refuse(scanner, "the JSON ends too early; close every string, \"[\" and \"{\"");
    if (found == '/' || found == '#')
        return refuse(scanner, "JSON has no comments; remove it, or move it to \"description\"");
    if (found == '`')
        return refuse(scanner, "this is Markdown's code fence, not JSON; remove the line");
    if (found == '\'' || fl_syntax_is_curly_quote(found))
        return refuse(scanner, "JSON takes only straight double quotes; replace this one with \"");
    if (fl_syntax_is_odd_space(found))
        return refuse(scanner, FL_ODD_SPACE);
    return refuse(scanner, expectation);
}

static char peek(struct scanner *scanner)
{
    advance(scanner, strspn(scanner->at, " \t\r\n"));
    return *scanner->at;
}

static bool accept(struct scanner *scanner, char wanted)
{
    if (peek(scanner) != wanted)
        return false;
    advance(scanner, 1);
    return true;
}

/* The UTF-16 unit of a \uXXXX escape, or -1. */
static int escaped_unit(const char *at)
{
    int unit = 0;

    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

static bool scan_escape(struct scanner *scanner)
{
    int unit = escaped_unit(scanner->at);
    bool is_pair = (unit & ~0x3FF) == 0xD800 && (escaped_unit(scanner->at + 6) & ~0x3FF) == 0xDC00;

    if (scanner->at[1] && strchr("\"\\/bfnrt", scanner->at[1]))
        advance(scanner, 2);
    else if (unit < 0)
        return refuse(scanner, "this is no JSON escape; write a backslash as \\\\");
    else if (unit == 0 || (!is_pair && (unit & ~0x7FF) == 0xD800))
        return refuse(scanner, "this escape is a NUL or half a character; remove it");
    else
        advance(scanner, is_pair ? 12 : 6);
    return true;
}

static bool scan_string(struct scanner *scanner)
{
    advance(scanner, 1);
    while (*scanner->at != '"') {
        if (!*scanner->at || *scanner->at == '\n' || *scanner->at == '\r')
            return refuse(scanner, "the string is not closed; end it with \" on this line");
        if ((unsigned char)*scanner->at < ' ')
            return refuse(scanner, "the string holds a control character; write a tab as \\t");
        if (*scanner->at != '\\')
            advance(scanner, 1);
        else if (!scan_escape(scanner))
            return false;
    }
    advance(scanner, 1);
    return true;
}

bool fl_syntax_is_number(const char *word)
{
    const char *digits = word + (word[0] == '-');
    const char *point = strchr(word, '.');
    double unused;

    return strlen(word) <= NUMBER_LENGTH_MAX && g_ascii_isdigit(digits[0]) &&
           !(digits[0] == '0' && g_ascii_isdigit(digits[1])) &&
           (!point || g_ascii_isdigit(point[1])) && fl_parse_decimal(word, &unused);
}

static bool scan_word(struct scanner *scanner)
{
    static const char *const literals[] = {"true", "false", "null", NULL};
    size_t length = strspn(scanner->at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+-._");
    g_autofree char *word = g_strndup(scanner->at, length);

    if (length == 0)
        return refuse_unexpected(scanner, "a value is missing here; add one");
    if (!g_strv_contains(literals, word) && !fl_syntax_is_number(word)) {
        if (scanner->positions->len == 1)
            return refuse(scanner, "this is not JSON; start it with \"{\", convert it from YAML, "
                                   "or end its name in .yaml");
        g_autofree char *message =
            g_strdup_printf("%.40s is not a JSON value; write true, false, null or a number such "
                            "as 0.5, or put it in double quotes",
                            word);
        return refuse(scanner, message);
    }
    struct fl_position *position =
        &g_array_index(scanner->positions, struct fl_position, scanner->positions->len - 1);
    position->word = scanner->at;
    position->word_length = length;
    advance(scanner, length);
    return true;
}

static bool scan_value(struct scanner *scanner, int depth);

static bool scan_key(struct scanner *scanner)
{
    if (peek(scanner) != '"')
        return refuse_unexpected(scanner, "a key is expected here; put it in double quotes");
    return scan_string(scanner) &&
           (accept(scanner, ':') || refuse_unexpected(scanner, "add \":\" after the key"));
}

static bool scan_container(struct scanner *scanner, int depth)
{
    bool is_object = *scanner->at == '{';
    char closing = is_object ? '}' : ']';

    if (depth >= scanner->nesting_max)
        return fl_fail(scanner->error, "%d:%d: " FL_TOO_DEEP, scanner->position.line,
                       scanner->position.column, scanner->nesting_max);
    advance(scanner, 1);
    if (accept(scanner, closing))
        return true;
    for (;;) {
        peek(scanner);
        g_array_append_val(scanner->positions, scanner->position);
        if ((is_object && !scan_key(scanner)) || !scan_value(scanner, depth + 1))
            return false;
        if (accept(scanner, closing))
            return true;
        struct scanner at_comma = *scanner;
        if (!accept(scanner, ','))
            return refuse_unexpected(scanner, is_object
                                                  ? "add the \",\" or \"}\" missing before this"
                                                  : "add the \",\" or \"]\" missing before this");
        if (peek(scanner) == closing)
            return refuse(&at_comma, "JSON allows no trailing comma; remove it");
    }
}

static bool scan_value(struct scanner *scanner, int depth)
{
    char first = peek(scanner);

    if ((int)scanner->positions->len > scanner->values_max)
        return fl_fail(scanner->error, "%d:%d: " FL_TOO_MANY, scanner->position.line,
                       scanner->position.column, scanner->values_max);
    if (first == '{' || first == '[')
        return scan_container(scanner, depth);
    return first == '"' ? scan_string(scanner) : scan_word(scanner);
}

static bool scan_document(struct scanner *scanner, size_t length)
{
    const char *valid_end;

    if (!g_utf8_validate_len(scanner->at, length, &valid_end)) {
        advance(scanner, (size_t)(valid_end - scanner->at));
        return refuse(scanner, "this is not UTF-8 text, or holds a NUL; save the file as UTF-8");
    }
    if (!peek(scanner))
        return refuse(scanner, FL_EMPTY_FILE);
    g_array_append_val(scanner->positions, scanner->position);
    return scan_value(scanner, 0) &&
           (!peek(scanner) || refuse_unexpected(scanner, "text follows the JSON's end; remove it"));
}

static struct scanner start_of(const char *text, GArray *positions, GError **error)
{
    return (struct scanner){fl_skip_bom(text), {.line = 1, .column = 1},
                            positions,         FL_NESTING_MAX,
                            FL_VALUES_MAX,     error};
}

struct fl_position fl_syntax_position_at(const char *text, size_t offset)
{
    struct scanner scanner = start_of(text, NULL, NULL);

    advance(&scanner, offset - MIN(offset, (size_t)(scanner.at - text)));
    return scanner.position;
}

GArray *fl_syntax_scan_series(const char *text, size_t length, int nesting_max, int values_max)
{
    g_autoptr(GArray) positions = g_array_new(false, false, sizeof(struct fl_position));
    struct scanner scanner = start_of(text, positions, NULL);

    scanner.nesting_max = nesting_max;
    scanner.values_max = values_max;
    if (!g_utf8_validate_len(text, length, NULL))
        return NULL;
    while (peek(&scanner)) {
        g_array_append_val(positions, scanner.position);
        if (!scan_value(&scanner, 0))
            return NULL;
    }
    return g_steal_pointer(&positions);
}

GArray *fl_syntax_scan(const char *text, size_t length, GError **error)
{
    g_autoptr(GArray) positions = g_array_new(false, false, sizeof(struct fl_position));
    struct scanner scanner = start_of(text, positions, error);

    return scan_document(&scanner, length - (size_t)(scanner.at - text))
               ? g_steal_pointer(&positions)
               : NULL;
}
