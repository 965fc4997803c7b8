#include "core/init/java_line.h"

#include "core/init/draft.h"
#include "core/init/words.h"
#include "lib/text.h"

#define WHOLE_REFERENCE "\\A\\$(?|\\(([^()]++)\\)|\\{(\\w++)(?::?[-=][^{}]*+)?\\}|(\\w++))\\z"
#define MAY_BE_OPTION "\\A([-$@]|" FL_BLANK ")"

static void free_word(void *data)
{
    struct fl_java_word *word = data;

    if (!word)
        return;
    g_free(word->text);
    g_free(word->variable);
    g_free(word);
}

static void add_word(GPtrArray *words, struct fl_java_word word)
{
    g_auto(GStrv) parts = g_regex_split(fl_pattern(WHOLE_REFERENCE), word.text, 0);

    word.variable = g_strv_length(parts) > 1 ? g_strdup(parts[1]) : NULL;
    g_ptr_array_add(words, g_memdup2(&word, sizeof word));
}

static const char *skip_gap(const char *at)
{
    at += strspn(at, FL_SPACES);
    while (at[0] == '\\' && at[1] == '\n')
        at += 1 + strspn(at + 1, FL_SPACES);
    return at;
}

/* The default in ${NAME:-default} may hold spaces. */
static size_t script_word_length(const char *at)
{
    size_t braced = g_str_has_prefix(at, "${") ? 2 + strcspn(at + 2, "{}") : 0;

    braced = at[braced] == '}' ? braced : 0;
    return braced + fl_word_length(at + braced, true);
}

static void add_script(GPtrArray *words, const char *script, size_t argument)
{
    for (const char *at = skip_gap(script); *at;) {
        size_t start = (size_t)(at - script);
        size_t length = script_word_length(at);
        add_word(words, (struct fl_java_word){fl_word_unquote(at, length), NULL, argument, true,
                                              start, start + length});
        at = skip_gap(at + length);
    }
}

static GPtrArray *split_command(char *const *argv)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(free_word);

    for (size_t i = 0; argv[i]; i++)
        if (i > 0 && fl_matches("(^|/)[a-z]*sh$", argv[0]) &&
            fl_matches(FL_SCRIPT_OPTION, argv[i - 1]))
            add_script(words, argv[i], i);
        else
            add_word(words, (struct fl_java_word){.text = g_strdup(argv[i]), .argument = i});
    return words;
}

/* Empty past the end. */
static const char *text_at(const GPtrArray *words, guint index)
{
    return index < words->len ? ((const struct fl_java_word *)words->pdata[index])->text : "";
}

/* Of the word after `java`, or -1. A script may well run `java -version` first. */
static int find_start(const GPtrArray *words)
{
    int start = -1;

    for (guint i = 0; i < words->len; i++) {
        const struct fl_java_word *word = words->pdata[i];
        if (!fl_matches("(^|/)java$", word->text) ||
            (i > 0 && !fl_matches(MAY_BE_OPTION, text_at(words, i + 1))))
            continue;
        start = (int)i + 1;
        if (!word->is_in_script)
            break;
    }
    return start;
}

/* Arguments alone, for an image whose entry point is `java`. */
static bool follows_java(char *const *argv)
{
    const char *const *words = (const char *const *)argv;

    return argv[0] && fl_matches(MAY_BE_OPTION, argv[0]) &&
           (g_strv_contains(words, "-jar") || g_strv_contains(words, "-cp"));
}

/* Options may follow -jar too, where a variable is the jar unless one is named later. */
static void take_options(GPtrArray *options, GPtrArray *words, guint start)
{
    bool wants_jar = false;
    guint last_jar = 0;

    for (guint i = start; i < words->len; i++)
        last_jar = fl_matches("\\.[jw]ar$", text_at(words, i)) ? i : last_jar;
    for (guint i = start; fl_matches(MAY_BE_OPTION, text_at(words, i)); i++) {
        struct fl_java_word *word = words->pdata[i];
        bool is_jar = wants_jar && word->text[0] != '-' && i >= last_jar;
        if (is_jar || fl_matches("^(-m|--module(=.*)?)$", word->text))
            return;
        wants_jar |= fl_streq(word->text, "-jar");
        g_ptr_array_add(options, g_steal_pointer(&words->pdata[i]));
        if (fl_matches("^" FL_MODULE_OPTION "$", word->text)) {
            g_autofree char *name = word->text;
            word->text = g_strconcat(name, "=", text_at(words, ++i), NULL);
        } else if (fl_matches("^(-cp|-classpath|--class-path|-p)$", word->text)) {
            i++;
        }
    }
}

fl_java_line *fl_java_line_find(char *const *argv)
{
    g_autoptr(GPtrArray) words = split_command(argv);
    int start = find_start(words);
    const struct fl_java_word *java = start > 0 ? words->pdata[start - 1] : NULL;
    fl_java_line *line = g_new(fl_java_line, 1);

    *line = (fl_java_line){
        .words = g_ptr_array_new_with_free_func(free_word),
        .is_direct = java && (start == 1 ||
                              (java->is_in_script &&
                               (java->start == 0 || fl_streq(text_at(words, start - 2), "exec")))),
    };
    if (java || follows_java(argv))
        take_options(line->words, words, MAX(start, 0));
    return line;
}

void fl_java_line_free(fl_java_line *line)
{
    g_ptr_array_unref(line->words);
    g_free(line);
}

GStrv fl_java_line_cut(char *const *argv, const GPtrArray *words)
{
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    guint next = 0;

    for (size_t i = 0; argv[i]; i++) {
        g_autoptr(GString) kept = g_string_new(NULL);
        const char *at = argv[i];
        bool is_gone = false;
        for (; next < words->len; next++) {
            const struct fl_java_word *word = words->pdata[next];
            if (word->argument != i)
                break;
            is_gone = !word->is_in_script;
            g_string_append_len(kept, at, argv[i] + word->start - at);
            at = argv[i] + word->end + (argv[i][word->end] == ' ');
        }
        if (!is_gone)
            g_strv_builder_add(rest, g_string_append(kept, at)->str);
    }
    return g_strv_builder_end(rest);
}
