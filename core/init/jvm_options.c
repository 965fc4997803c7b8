#include "core/init/jvm_options.h"

#include "core/init/jvm_variables.h"
#include "lib/jvm/flags.h"
#include "lib/text.h"

/* The launcher's own options, such as -server and -cp, are fatal in JAVA_TOOL_OPTIONS. */
#define TOOL_OPTION                                                                                \
    "\\A(-(X(?!showSettings|diag).|D.|(javaagent|agentlib|agentpath):|verbose|[de]s?a(:|\\z)|"     \
    "(dis|en)able\\w*assertions)|--enable-preview|" FL_MODULE_OPTION "=)"
#define SETTING "^-(D|XX:|Xm[xsn]|Xss)"
#define COLLECTOR "(^|\\+)Use(Serial|Parallel|ConcMarkSweep|G1|Z|Shenandoah|Epsilon)GC$"
#define NEEDS_A_FILE "\\A-(javaagent:|agentpath:|Xloggc:|Xlog:[^:]*+:(file=)?/|XX:VMOptionsFile=)"

/* $(NAME), or a shell's ${NAME:-default}, which would come back once the variable has moved. */
#define REFERENCE_TO_DROP "\\$(?|\\(([^()]++)\\)|\\{(\\w++):?[-=][^{}]*+\\})"

#define OWN_COMMAND "the container's command"

struct gathering {
    struct fl_conversion *conversion;
    GPtrArray *options;
    GPtrArray *origins;
    GHashTable *set_by_command;
    bool command_has_collector;
};

/* What an option shares with one that overrides it, and all that is safe to say of it. */
static char *name_of(const char *option)
{
    char *flag = fl_jvm_flag_name(option);

    return flag ? flag : g_strndup(option, strcspn(option, "=: "));
}

/* Two collectors are fatal, and a size makes a share of the memory moot. */
static bool is_set_by_command(const struct gathering *gathering, const char *name)
{
    GHashTable *names = gathering->set_by_command;

    return g_hash_table_contains(names, name) ||
           (fl_matches(COLLECTOR, name) && gathering->command_has_collector) ||
           (fl_matches("^MaxRAM[PF]", name) && g_hash_table_contains(names, "MaxHeapSize")) ||
           (fl_matches("^InitialRAM", name) && g_hash_table_contains(names, "InitialHeapSize"));
}

static const char *obstacle_to(const struct fl_conversion *conversion, const char *option)
{
    const char *obstacle = fl_conversion_obstacle(conversion, option);

    if (obstacle)
        return obstacle;
    if (!fl_matches(TOOL_OPTION, option))
        return "only a command line can take";
    return strstr(option, " -X") || strstr(option, " -D") ? "holds further options" : NULL;
}

static void add_option(struct gathering *gathering, const char *option, const char *origin)
{
    fl_draft *draft = gathering->conversion->draft;
    g_autofree char *name = name_of(option);
    const char *obstacle = obstacle_to(gathering->conversion, option);
    bool is_nameable = fl_matches(TOOL_OPTION "|\\A-(server|client|d64|cp|jar)\\z", option) &&
                       !fl_conversion_obstacle(gathering->conversion, name);
    guint index;

    if (!obstacle && is_set_by_command(gathering, name))
        obstacle = "params.argv overrides";
    if (obstacle) {
        fl_draft_omit(draft, "%s in %s, which %s", is_nameable ? name : "a word", origin, obstacle);
        return;
    }
    if (g_ptr_array_find_with_equal_func(gathering->options, option, g_str_equal, &index))
        g_ptr_array_remove_index(gathering->options, index);
    else if (fl_matches(NEEDS_A_FILE, option) && !gathering->conversion->has_image)
        fl_draft_advise(draft,
                        "%s in jvm_args names a path in the image. The JVM does not start unless "
                        "this host has it too, so correct it or remove it.",
                        name);
    g_ptr_array_add(gathering->options,
                    fl_port_plan_rewrite_variable(&gathering->conversion->port, draft, "", option));
}

static void add_variable(struct gathering *gathering, const struct fl_jvm_variable *variable)
{
    for (char **option = variable->options; *option; option++)
        add_option(gathering, *option, variable->name);
    if (variable->options[0])
        g_ptr_array_add(gathering->origins, (char *)variable->name);
}

static void add_own_word(struct gathering *gathering, const struct fl_java_word *word)
{
    if (!fl_matches(TOOL_OPTION, word->text))
        return;
    if (word->is_in_script && strpbrk(word->text, "$`\\")) {
        fl_draft_omit(gathering->conversion->draft,
                      "an option in " OWN_COMMAND ", which its shell fills in");
        return;
    }
    add_option(gathering, word->text, OWN_COMMAND);
    if (!g_ptr_array_find_with_equal_func(gathering->origins, OWN_COMMAND, g_str_equal, NULL))
        g_ptr_array_add(gathering->origins, OWN_COMMAND);
}

/* The first `own_count` words of the line go in too, each at its place among the variables. */
static void add_all(struct gathering *gathering, const GPtrArray *variables,
                    const fl_java_line *line, guint own_count)
{
    guint index = 0;

    for (guint i = 0; i < variables->len; i++) {
        for (; index < own_count && fl_jvm_variable_follows(variables->pdata[i], index); index++)
            add_own_word(gathering, line->words->pdata[index]);
        add_variable(gathering, variables->pdata[i]);
    }
    for (; index < own_count; index++)
        add_own_word(gathering, line->words->pdata[index]);
}

static void advise_on_reach(fl_draft *draft, const struct fl_jvm_variable *variable)
{
    if (variable->rank == FL_RANK_IGNORED && variable->options[0])
        fl_draft_advise(draft,
                        "The pod's JVM ignores %s, as its command does not pass it on. To run as "
                        "the pod does, take those options out of jvm_args.",
                        variable->name);
}

static void advise_on_move(const struct gathering *gathering, const GPtrArray *variables,
                           bool runs_java)
{
    fl_draft *draft = gathering->conversion->draft;
    g_autofree char *list = fl_join_words(gathering->origins, "and");

    fl_draft_advise(draft,
                    "The options in %s are now jvm_args, which reach the JVM through "
                    "JAVA_TOOL_OPTIONS.%s",
                    list,
                    runs_java ? ""
                              : " If a start script then sets defaults of its own, put its "
                                "variable back in container.env. If none passes a variable such as "
                                "JAVA_OPTS on, the pod's JVM never had its options.");
    for (guint i = 0; i < variables->len; i++)
        advise_on_reach(draft, variables->pdata[i]);
}

void fl_jvm_options_carry(struct fl_conversion *conversion, char *const *argv,
                          char *const *own_argv, bool is_replaced)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    g_autoptr(GHashTable) set_by_command =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(fl_java_line) line = fl_java_line_find(argv);
    g_autoptr(fl_java_line) own_line = fl_java_line_find(own_argv);
    g_autoptr(GPtrArray) variables = fl_jvm_variables_rank(conversion, own_argv, own_line);
    struct gathering gathering = {conversion, options, origins, set_by_command, false};

    for (guint i = 0; i < line->words->len; i++) {
        const char *option = ((const struct fl_java_word *)line->words->pdata[i])->text;
        gathering.command_has_collector |= fl_matches(COLLECTOR, option);
        if (fl_matches(SETTING, option))
            g_hash_table_add(set_by_command, name_of(option));
    }
    add_all(&gathering, variables, own_line, is_replaced ? own_line->words->len : 0);
    if (options->len == 0)
        return;
    advise_on_move(&gathering, variables, line->is_direct);
    fl_draft_put(conversion->draft, "jvm_args",
                 cJSON_CreateStringArray((const char *const *)options->pdata, (int)options->len));
}

/* By an option's name, the strongest variable from which it moves to jvm_args. */
static GHashTable *find_setters(const struct fl_conversion *conversion, const GPtrArray *variables)
{
    GHashTable *setters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < variables->len; i++) {
        struct fl_jvm_variable *variable = variables->pdata[i];
        for (char **option = variable->options; *option; option++)
            if (fl_matches(SETTING, *option) && !obstacle_to(conversion, *option))
                g_hash_table_insert(setters, name_of(*option), variable);
    }
    return setters;
}

static GStrv cut_overridden(struct fl_conversion *conversion, char *const *argv)
{
    g_autoptr(fl_java_line) line = fl_java_line_find(argv);
    g_autoptr(GPtrArray) variables = fl_jvm_variables_rank(conversion, argv, line);
    g_autoptr(GHashTable) setters = find_setters(conversion, variables);
    g_autoptr(GPtrArray) overridden = g_ptr_array_new();

    for (guint i = 0; i < line->words->len; i++) {
        struct fl_java_word *word = line->words->pdata[i];
        g_autofree char *name = name_of(word->text);
        const struct fl_jvm_variable *setter = g_hash_table_lookup(setters, name);
        if (!setter || !fl_jvm_variable_follows(setter, i))
            continue;
        g_ptr_array_add(overridden, word);
        fl_draft_omit(conversion->draft, "%s in " OWN_COMMAND ", which %s overrides", name,
                      setter->name);
    }
    return fl_java_line_cut(argv, overridden);
}

static gboolean drop_reference(const GMatchInfo *match, GString *out, void *variables)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value = fl_json_string(variables, name);
    bool takes_default = whole[1] == '{' && fl_streq(value, "");

    if (!value || takes_default || !fl_jvm_variable_holds_options(name, value))
        g_string_append(out, whole);
    return false;
}

GStrv fl_jvm_options_take_out(struct fl_conversion *conversion, char *const *own_argv)
{
    g_auto(GStrv) argv = cut_overridden(conversion, own_argv);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();

    for (char **argument = argv; *argument; argument++) {
        g_autofree char *rest =
            g_regex_replace_eval(fl_pattern(REFERENCE_TO_DROP), *argument, -1, 0, 0, drop_reference,
                                 conversion->variables, NULL);
        /* What stood around a reference may have closed up into a scenario's variable. */
        g_autofree char *inert = fl_conversion_blank_variables(rest);
        if (inert[0] || !**argument)
            g_strv_builder_add(kept, inert);
    }
    return g_strv_builder_end(kept);
}

void fl_jvm_options_advise_on(fl_draft *draft, char *const *argv)
{
    g_autoptr(fl_java_line) line = fl_java_line_find(argv);
    bool has_flags = false;

    for (guint i = 0; i < line->words->len; i++)
        has_flags |=
            g_str_has_prefix(((const struct fl_java_word *)line->words->pdata[i])->text, "-X");
    if (has_flags)
        fl_draft_advise(draft, "The JVM flags in params.argv override any in jvm_args. Move there "
                               "those that an arm should change.");
}
