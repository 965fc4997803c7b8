#include "core/init/jvm_variables.h"

#include "core/init/words.h"
#include "lib/text.h"

#define JVM_VARIABLE "(?i)(^|_)(JAVA|JVM|JDK|CATALINA)(_[A-Z_]+_|_)(OPTS|OPTIONS|ARGS|FLAGS)(_|$)"
#define MAYBE_JVM_VARIABLE "(?i)OPT|ARG|FLAG|JAVA|JVM|MEM|HEAP|GC"
#define STARTS_WITH_JVM_OPTION "\\A\\s*+[\"']?-(X[a-zX]|D[\\w.-]++=|javaagent:|server\\b)"

bool fl_jvm_variable_holds_options(const char *name, const char *value)
{
    /* JAVA_ARGS is as often the application's. */
    if (g_str_has_suffix(name, "ARGS") && !fl_matches(STARTS_WITH_JVM_OPTION, value))
        return false;
    return fl_matches(JVM_VARIABLE, name) ||
           (fl_matches(MAYBE_JVM_VARIABLE, name) && fl_matches(STARTS_WITH_JVM_OPTION, value) &&
            !fl_matches("^(MAVEN|GRADLE|ANT|SBT|PYTHON|NODE|RUBY)_", name));
}

static GStrv split_options(const char *text)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_autofree char *previous = NULL;

    for (const char *at = text; *(at += strspn(at, FL_SPACES)); at += fl_word_length(at, false)) {
        g_autofree char *word = fl_word_unquote(at, fl_word_length(at, false));
        if (fl_streq(word, "\\"))
            continue;
        /* The JVM takes a module option from its environment only as one word. */
        if (!previous && fl_matches("^" FL_MODULE_OPTION "$", word)) {
            previous = g_steal_pointer(&word);
            continue;
        }
        g_autofree char *option =
            previous ? g_strconcat(previous, "=", word, NULL) : g_strdup(word);
        g_strv_builder_add(options, option);
        g_clear_pointer(&previous, g_free);
    }
    if (previous)
        g_strv_builder_add(options, previous);
    return g_strv_builder_end(options);
}

static void add_mentions(GHashTable *names, const char *text)
{
    g_auto(GStrv) parts = g_regex_split(fl_pattern(FL_VARIABLE_MENTION), text, 0);

    for (guint i = 1, count = g_strv_length(parts); i < count; i += 2)
        g_hash_table_add(names, g_strdup(parts[i]));
}

/* The names that the command or another variable refers to. NULL if a script could use any. */
static GHashTable *find_used(const struct fl_conversion *conversion, char *const *argv,
                             const fl_java_line *line)
{
    if (!line->is_direct || !fl_json_first(fl_json_get(conversion->container, "command")))
        return NULL;
    for (guint i = 0; i < line->words->len; i++) {
        const struct fl_java_word *word = line->words->pdata[i];
        if (word->is_in_script && word->text[0] == '$' &&
            !fl_json_get(conversion->variables, word->variable))
            return NULL;
    }
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *argv; argv++)
        add_mentions(names, *argv);
    FL_JSON_EACH (entry, fl_json_get(conversion->container, "env"))
        add_mentions(names, fl_manifest_text_at(entry, "value", ""));
    return names;
}

static enum fl_jvm_rank rank_of(const char *name, bool is_on_line, GHashTable *used)
{
    if (fl_streq(name, "_JAVA_OPTIONS"))
        return FL_RANK_OVERRIDE;
    if (is_on_line)
        return FL_RANK_COMMAND_LINE;
    if (fl_streq(name, "JAVA_TOOL_OPTIONS"))
        return FL_RANK_TOOL;
    if (fl_streq(name, "JDK_JAVA_OPTIONS"))
        return FL_RANK_LAUNCHER;
    if (used && !g_hash_table_contains(used, name))
        return FL_RANK_IGNORED;
    return fl_matches("^CATALINA|APPEND|EXTRA", name) ? FL_RANK_LATE_SCRIPT : FL_RANK_SCRIPT;
}

static void free_variable(void *variable)
{
    g_strfreev(((struct fl_jvm_variable *)variable)->options);
    g_free(variable);
}

static int weakest_first(const void *left, const void *right)
{
    const struct fl_jvm_variable *a = *(const struct fl_jvm_variable *const *)left;
    const struct fl_jvm_variable *b = *(const struct fl_jvm_variable *const *)right;

    return a->rank != b->rank ? (int)a->rank - (int)b->rank : (int)a->place - (int)b->place;
}

GPtrArray *fl_jvm_variables_rank(const struct fl_conversion *conversion, char *const *own_argv,
                                 const fl_java_line *line)
{
    g_autoptr(GHashTable) used = find_used(conversion, own_argv, line);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *variables = g_ptr_array_new_with_free_func(free_variable);

    for (guint i = 0; i < line->words->len; i++) {
        const struct fl_java_word *word = line->words->pdata[i];
        if (word->variable)
            g_hash_table_insert(places, word->variable, GUINT_TO_POINTER(i));
    }
    FL_JSON_EACH (member, conversion->variables) {
        const char *name = member->string;
        if (!member->valuestring || !fl_jvm_variable_holds_options(name, member->valuestring))
            continue;
        struct fl_jvm_variable variable = {name, split_options(member->valuestring),
                                           rank_of(name, g_hash_table_contains(places, name), used),
                                           GPOINTER_TO_UINT(g_hash_table_lookup(places, name))};
        g_ptr_array_add(variables, g_memdup2(&variable, sizeof variable));
    }
    g_ptr_array_sort(variables, weakest_first);
    return variables;
}

bool fl_jvm_variable_follows(const struct fl_jvm_variable *variable, guint index)
{
    return variable->rank == FL_RANK_OVERRIDE ||
           (variable->rank == FL_RANK_COMMAND_LINE && variable->place > index);
}
