#include "core/runner/environment.h"

#include "lib/jvm/flags.h"
#include "lib/port_variables.h"
#include "lib/process.h"

static void set(cJSON *variables, const char *name, const char *value)
{
    if (value)
        fl_json_put(variables, name, cJSON_CreateString(value));
}

static void set_all(cJSON *variables, const cJSON *extra)
{
    FL_JSON_EACH (item, extra) {
        g_auto(GStrv) parts = g_strsplit(item->valuestring ? item->valuestring : "", "=", 2);
        if (cJSON_IsObject(extra))
            set(variables, item->string, item->valuestring);
        else if (parts[0])
            set(variables, parts[0], parts[1]);
    }
}

static cJSON *new_basics(const fl_user *user)
{
    static const char *const inherited[] = {"PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ"};
    cJSON *variables = cJSON_CreateObject();

    set(variables, "PATH", FL_DEFAULT_PATH);
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        set(variables, inherited[i], g_getenv(inherited[i]));
    set(variables, "HOME", user->home);
    set(variables, "USER", user->name);
    set(variables, "LOGNAME", user->name);
    return variables;
}

/* An image gets what a runtime would give it, and nothing of the host's. */
static cJSON *new_for(const struct fl_interior *interior)
{
    const fl_user *user = fl_interior_user(interior);
    cJSON *variables = interior->image ? cJSON_CreateObject() : new_basics(user);

    if (interior->image) {
        g_auto(GStrv) entries = fl_image_environment(interior->image);
        g_autoptr(cJSON) list = fl_json_from_strv((const char *const *)entries);
        set(variables, "HOME", user->home);
        set_all(variables, list);
    }
    set_all(variables, fl_json_get(interior->container, "env"));
    return variables;
}

/* This comes after container.env, so that a PATH of the user's still finds the chosen java. */
static void add_jdk(cJSON *variables, const fl_jdk *jdk)
{
    g_autofree char *path =
        g_strconcat(jdk->home, "/bin:", fl_json_string(variables, "PATH"), NULL);

    set(variables, "JAVA_HOME", jdk->home);
    set(variables, "PATH", path);
}

static void add_turn(cJSON *variables, const struct fl_trial_state *trial)
{
    g_autofree char *round_text = g_strdup_printf("%d", trial->setup.round);

    set(variables, "FAULTLAB_ARM", trial->arm->arm->name);
    set(variables, "FAULTLAB_TRIAL", round_text);
}

/* `own_port` may be NULL, and `ports` too. */
static GStrv flatten(const cJSON *variables, const char *own_port, const cJSON *ports)
{
    GStrv entries = g_new0(char *, cJSON_GetArraySize(variables) + 1);
    char **next = entries;

    FL_JSON_EACH (variable, variables) {
        g_autofree char *named = fl_port_expand_named(ports, variable->valuestring);
        g_autofree char *value = fl_expand_port(named, own_port ? own_port : FL_PORT_VARIABLE);
        *next++ = g_strconcat(variable->string, "=", value, NULL);
    }
    return entries;
}

GStrv fl_environment_basic(const fl_user *user)
{
    g_autoptr(cJSON) variables = new_basics(user);

    return flatten(variables, NULL, NULL);
}

static GStrv complete(cJSON *variables, const struct fl_trial_state *trial, const cJSON *extra,
                      char *const *jvm_args)
{
    g_auto(GStrv) entries = fl_json_to_strv(cJSON_IsArray(extra) ? extra : NULL);

    add_turn(variables, trial);
    set(variables, "FAULTLAB_DISK", trial->site.disk_dir);
    set_all(variables, extra);
    if (jvm_args && jvm_args[0]) {
        g_autofree char *options = fl_jvm_tool_options(
            fl_json_string(variables, "JAVA_TOOL_OPTIONS"), (const char *const *)jvm_args);
        set(variables, "JAVA_TOOL_OPTIONS", options);
    }
    return flatten(variables, g_environ_getenv(entries, "PORT"), trial->ports);
}

static void check_jvm_args(struct fl_trial_state *trial, GStrv entries)
{
    const struct fl_planned_arm *arm = trial->arm;
    GError *failure = NULL;

    if (arm->jdk && arm->jvm_args && arm->jvm_args[0] &&
        !fl_jvm_check_tool_options(g_environ_getenv(entries, "JAVA_TOOL_OPTIONS"),
                                   &arm->jdk->version, &failure))
        fl_trial_fail(trial, failure);
}

/* An image finds its own JDK, unless the scenario names another one in it. */
GStrv fl_environment_of_workload(struct fl_trial_state *trial, const cJSON *extra)
{
    const struct fl_planned_arm *arm = trial->arm;
    const char *pinned = fl_json_string(arm->arm->settings, "jdk");
    g_autoptr(cJSON) variables = new_for(&arm->interior);

    if (arm->jdk && (!arm->interior.image || (pinned && !fl_jdk_is_version(pinned))))
        add_jdk(variables, arm->jdk);
    GStrv entries = complete(variables, trial, extra, arm->jvm_args);
    check_jvm_args(trial, entries);
    return entries;
}

GStrv fl_environment_outside(struct fl_trial_state *trial, const cJSON *extra)
{
    g_autoptr(cJSON) variables = new_basics(trial->arm->user);

    if (trial->arm->jdk && !trial->arm->interior.image)
        add_jdk(variables, trial->arm->jdk);
    return complete(variables, trial, extra, NULL);
}

GStrv fl_environment_of_dependency(const struct fl_trial_state *trial,
                                   const struct fl_planned_dependency *dependency,
                                   const cJSON *extra)
{
    const char *port = fl_json_string(trial->ports, dependency->name);
    g_autoptr(cJSON) variables = new_for(&dependency->interior);

    add_turn(variables, trial);
    set(variables, "PORT", port);
    set_all(variables, extra);
    return flatten(variables, port, trial->ports);
}
