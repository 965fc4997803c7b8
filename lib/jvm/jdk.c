#include "lib/jvm/jdk.h"

#include "lib/io.h"
#include "lib/jvm/final_flags.h"
#include "lib/jvm/flags.h"
#include "lib/process.h"
#include "lib/rooted.h"
#include "lib/user.h"

#include <errno.h>
#include <unistd.h>

static const double PROBE_TIMEOUT_SECONDS = 60;

struct question {
    const struct fl_jdk_place *place;
    GStrv argv;
};

GStrv fl_jdk_without_options(GStrv env)
{
    static const char *const names[] = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        env = g_environ_unsetenv(env, names[i]);
    return env;
}

static int exec_java(const void *data)
{
    const struct question *question = data;
    g_autoptr(GError) error = NULL;
    pid_t parent = getppid();

    if (question->place->run)
        return question->place->run(question->place->data, question->argv);
    if (!fl_user_become(fl_user_invoking(), &error))
        return fl_process_answer(error->message, EXIT_FAILURE);
    fl_process_die_with(parent);
    dup2(FL_KEPT_FD, STDOUT_FILENO);
    dup2(FL_KEPT_FD, STDERR_FILENO);
    g_auto(GStrv) env = fl_jdk_without_options(g_get_environ());
    execve(question->argv[0], question->argv, env);
    return fl_process_answer(g_strerror(errno), EXIT_FAILURE);
}

static char *ask_java(const struct fl_jdk_place *place, const char *java,
                      const char *const *options, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    /* It then leaves no hsperfdata folder in /tmp. With -XX:-UsePerfData, JDK 8 can stall. */
    g_strv_builder_add_many(builder, java, "-XX:+PerfDisableSharedMem",
                            "-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions",
                            NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_add(builder, "-version");
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    char *answer =
        fl_process_ask(exec_java, &(struct question){place, argv}, PROBE_TIMEOUT_SECONDS, error);
    if (!answer)
        g_prefix_error(error, "%s does not run: ", java);
    return answer;
}

static char *quoted_after(const char *text, const char *opening)
{
    const char *start = text ? strstr(text, opening) : NULL;

    if (!start)
        return NULL;
    start += strlen(opening);
    return g_strndup(start, strcspn(start, "\""));
}

static bool read_version(const struct fl_jdk_place *place, const char *home, const char *java,
                         struct fl_jdk_version *ret_version, GError **error)
{
    g_autofree char *inside = g_build_filename(home, "release", NULL);
    g_autofree char *path = fl_rooted_locate(place->root ? place->root : "", inside);
    g_autoptr(GString) release = fl_read_regular(path, FL_MIB, NULL);
    g_autofree char *declared = quoted_after(release ? release->str : NULL, "JAVA_VERSION=\"");

    if (declared && fl_jdk_version_parse(declared, ret_version))
        return true;

    g_autofree char *banner = ask_java(place, java, (const char *[]){NULL}, error);
    if (!banner)
        return false;
    g_autofree char *printed = quoted_after(banner, " version \"");
    return (printed && fl_jdk_version_parse(printed, ret_version)) ||
           fl_fail(error, "%s -version names no version", java);
}

static bool is_program(const char *root, const char *inside)
{
    g_autofree char *path = fl_rooted_locate(root, inside);

    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && access(path, X_OK) == 0;
}

char *fl_jdk_resolve_launcher(const char *root, const char *launcher)
{
    g_autofree char *java = is_program(root, launcher) ? fl_rooted_resolve(root, launcher) : NULL;

    if (!java || !g_str_has_suffix(java, "/bin/java"))
        return NULL;
    char *home = g_strndup(java, strlen(java) - strlen("/bin/java"));
    /* JDK 8 keeps a second launcher in its jre folder. */
    g_autofree char *outer_launcher = g_strconcat(home, "/../bin/java", NULL);
    if (g_str_has_suffix(home, "/jre") && is_program(root, outer_launcher))
        *strrchr(home, '/') = '\0';
    return home;
}

char *fl_jdk_resolve_home(const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *launcher = real ? g_build_filename(real, "bin", "java", NULL) : NULL;

    return launcher ? fl_jdk_resolve_launcher("", launcher) : NULL;
}

char *fl_jdk_home_of_launcher(const char *launcher)
{
    static const char property[] = "java.home = ";
    g_autofree char *java = realpath(launcher, NULL);

    if (!java)
        return NULL;
    if (g_str_has_suffix(java, "/bin/java"))
        return g_strndup(java, strlen(java) - strlen("/bin/java"));
    g_autofree char *settings = ask_java(&(struct fl_jdk_place){0}, launcher,
                                         (const char *[]){"-XshowSettings:properties", NULL}, NULL);
    const char *line = settings ? strstr(settings, property) : NULL;
    return line ? g_strndup(line + strlen(property), strcspn(line + strlen(property), "\n")) : NULL;
}

fl_jdk *fl_jdk_open(const char *home, const char *found_in, GError **error)
{
    return fl_jdk_open_at((struct fl_jdk_place){0}, home, found_in, error);
}

fl_jdk *fl_jdk_open_at(struct fl_jdk_place place, const char *home, const char *found_in,
                       GError **error)
{
    g_autofree char *java = g_strconcat(home, "/bin/java", NULL);
    struct fl_jdk_version version;

    if (!read_version(&place, home, java, &version, error))
        return NULL;
    fl_jdk *jdk = g_new0(fl_jdk, 1);
    jdk->place = place;
    jdk->home = g_strdup(home);
    jdk->java = g_steal_pointer(&java);
    jdk->version = version;
    jdk->version_text = fl_jdk_version_format(&version);
    jdk->found_in = found_in;
    jdk->accepted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return jdk;
}

void fl_jdk_free(fl_jdk *jdk)
{
    if (!jdk)
        return;
    g_free(jdk->home);
    g_free(jdk->java);
    g_free(jdk->version_text);
    g_clear_pointer(&jdk->flags, g_hash_table_unref);
    g_hash_table_unref(jdk->accepted);
    g_free(jdk);
}

static bool starts_with_options(fl_jdk *jdk, GStrv options)
{
    g_autofree char *key = g_strjoinv("\n", options);
    void *known;

    if (g_hash_table_lookup_extended(jdk->accepted, key, NULL, &known))
        return known != NULL;
    g_autofree char *answer = ask_java(&jdk->place, jdk->java, (const char *const *)options, NULL);
    g_hash_table_insert(jdk->accepted, g_steal_pointer(&key), answer ? jdk : NULL);
    return answer != NULL;
}

bool fl_jdk_supports(fl_jdk *jdk, const char *const *flags, bool *ret_supports, GError **error)
{
    if (flags[0] && !jdk->flags) {
        g_autofree char *listing =
            ask_java(&jdk->place, jdk->java, (const char *[]){"-XX:+PrintFlagsFinal", NULL}, error);
        if (!listing)
            return false;
        jdk->flags = fl_jvm_flags_parse(listing);
    }

    /* A JVM starts with an obsolete flag, and lists flags that it cannot start with: ask both. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool are_listed = true;
    for (; *flags; flags++) {
        bool is_option = **flags == '-';
        g_autofree char *name = is_option ? fl_jvm_flag_name(*flags) : g_strdup(*flags);
        if (name && !g_hash_table_contains(jdk->flags, name) &&
            !fl_jvm_flag_is_alias(name, &jdk->version))
            are_listed = false;
        if (is_option)
            g_strv_builder_add(builder, *flags);
    }
    g_auto(GStrv) options = g_strv_builder_end(builder);
    *ret_supports = are_listed && (!options[0] || starts_with_options(jdk, options));
    return true;
}

cJSON *fl_jdk_to_json(const fl_jdk *jdk)
{
    cJSON *json = cJSON_CreateObject();

    fl_json_put_text(json, "version", jdk->version_text);
    fl_json_put_text(json, "home", jdk->home);
    fl_json_put_text(json, "found_in", jdk->found_in);
    return json;
}
