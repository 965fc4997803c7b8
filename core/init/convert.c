#include "core/init/convert.h"

#include "core/init/env.h"
#include "core/init/image.h"
#include "core/init/jvm_options.h"
#include "core/init/pod_shape.h"
#include "core/init/program.h"
#include "core/init/quantities.h"
#include "core/init/readiness.h"
#include "lib/text.h"

static const char *const command_keys[] = {"command", "args"};

const char *fl_convert_plugin_for(const struct fl_choice *choice)
{
    const char *policy = fl_manifest_text_at(choice->workload->pod, "restartPolicy", "Always");
    bool serves = fl_json_first(fl_json_get(choice->container, "readinessProbe")) ||
                  fl_json_first(fl_json_get(choice->container, "ports"));

    return choice->workload->kind->runs_to_its_end ||
                   (g_ascii_strcasecmp(policy, "Always") != 0 && !serves)
               ? FL_COMMAND_PLUGIN
               : FL_SERVICE_PLUGIN;
}

static void weigh_port(struct fl_conversion *conversion, char *const *users_argv)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool has_own_variable = false;

    for (size_t i = 0; i < G_N_ELEMENTS(command_keys); i++)
        FL_JSON_EACH (argument, fl_json_get(conversion->container, command_keys[i]))
            g_strv_builder_add(builder, fl_manifest_text(argument));
    FL_JSON_EACH (entry, fl_json_get(conversion->container, "env"))
        has_own_variable |= g_str_equal(fl_manifest_text_at(entry, "name", ""), "PORT") &&
                            fl_manifest_text_at(entry, "value", NULL);
    g_auto(GStrv) own_argv = g_strv_builder_end(builder);
    fl_port_plan_weigh_command(&conversion->port, users_argv ? users_argv : own_argv,
                               has_own_variable && !users_argv);
}

static bool add_arguments(struct fl_conversion *conversion, const char *key, GStrvBuilder *builder,
                          GError **error)
{
    FL_JSON_EACH (argument, fl_conversion_take(conversion, conversion->container, key)) {
        g_autofree char *word = fl_env_expand_argument(conversion, argument, error);
        if (!word)
            return false;
        g_autofree char *inert = fl_conversion_blank_variables(word);
        g_strv_builder_add(builder, inert);
    }
    return true;
}

/* Without a command, the image's entry point comes first, and can only be guessed. */
static const char *const *guess_entry_point(const cJSON *container)
{
    static const char *const java_and_jar[] = {"java", "-jar", "app.jar", NULL};
    static const char *const java[] = {"java", NULL};
    const cJSON *args = fl_json_get(container, "args");
    const char *first = fl_manifest_text(fl_json_first(args));

    if (fl_json_first(fl_json_get(container, "command")) ||
        (first && fl_matches("\\A(\\.?/[\\w./-]+(?<!\\.yaml|\\.yml|\\.json|\\.conf)|java|sh|bash|"
                             "python3?|node|[\\w.-]+\\.sh)\\z",
                             first)))
        return NULL;
    return fl_json_has_string(args, "-jar") || fl_json_has_string(args, "-cp") ? java
                                                                               : java_and_jar;
}

static GStrv own_command(struct fl_conversion *conversion, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *const *entry_point = guess_entry_point(conversion->container);

    if (entry_point && !conversion->has_image)
        g_strv_builder_addv(builder, (const char **)entry_point);
    for (size_t i = 0; i < G_N_ELEMENTS(command_keys); i++)
        if (!add_arguments(conversion, command_keys[i], builder, error))
            return NULL;
    return g_strv_builder_end(builder);
}

static void advise_on_command(struct fl_conversion *conversion, bool is_replaced)
{
    const char *const *entry_point = guess_entry_point(conversion->container);
    g_autofree char *guess = entry_point ? g_strjoinv(" ", (char **)entry_point) : NULL;

    if (is_replaced && (!guess || fl_json_first(fl_json_get(conversion->container, "args"))))
        fl_draft_omit(conversion->draft, "the container's command and args: yours replace them");
    else if (!is_replaced && guess)
        fl_draft_advise(conversion->draft,
                        "The command is in the image, so `%s` in params.argv is only a stand-in. "
                        "Replace it, or give init your own after --.",
                        guess);
    else if (!is_replaced)
        fl_draft_advise(
            conversion->draft,
            "params.argv is the container's own command, so this host must have what it "
            "names. Otherwise give init your own after --.");
}

static bool carry_command(struct fl_conversion *conversion, char *const *users_argv, GError **error)
{
    g_auto(GStrv) own = own_command(conversion, error);

    if (!own)
        return false;
    if (!conversion->has_image)
        advise_on_command(conversion, users_argv != NULL);
    g_auto(GStrv) kept =
        users_argv ? g_strdupv((char **)users_argv) : fl_jvm_options_take_out(conversion, own);
    g_auto(GStrv) argv = fl_port_plan_rewrite_command(&conversion->port, conversion->draft, kept);
    bool follows_entry_point =
        conversion->has_image && !fl_json_first(fl_json_get(conversion->container, "command"));
    if (argv[0])
        fl_program_put(conversion->draft, follows_entry_point ? "container.args" : "params.argv",
                       conversion->secrets, argv);
    fl_jvm_options_carry(conversion, argv, own, users_argv != NULL);
    return true;
}

static bool carry_all(struct fl_conversion *conversion, char *const *users_argv, GError **error)
{
    bool is_service = fl_draft_is_service(conversion->draft);

    if (!users_argv)
        fl_image_carry(conversion);
    if (is_service && !fl_readiness_find_port(conversion, error))
        return false;
    conversion->port.is_fixed = !is_service;
    weigh_port(conversion, users_argv);
    if (!fl_env_resolve(conversion, error) || !carry_command(conversion, users_argv, error) ||
        !fl_quantities_carry(conversion, error))
        return false;
    fl_env_carry(conversion);
    if (is_service)
        fl_readiness_carry(conversion);
    fl_conversion_list_rest(conversion);
    return true;
}

fl_draft *fl_convert(const fl_manifest *manifest, const struct fl_choice *choice,
                     const cJSON *plugin, char *const *argv, GError **error)
{
    const struct fl_workload *workload = choice->workload;
    const char *container_name = fl_manifest_text_at(choice->container, "name", "unnamed");
    g_autofree char *title = g_strdup_printf("Container %s of %s %s", container_name,
                                             workload->kind->name, workload->name);
    g_autoptr(fl_draft) draft = fl_draft_new(workload->name, title, fl_json_string(plugin, "name"));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(cJSON) variables = cJSON_CreateObject();
    struct fl_conversion conversion = {
        .manifest = manifest,
        .workload = workload,
        .container = choice->container,
        .options = fl_json_get(plugin, "options"),
        .draft = draft,
        .secrets = manifest->secrets,
        .taken = taken,
        .variables = variables,
        .port.owner = container_name,
    };

    return fl_pod_shape_check(manifest->document, choice, error) &&
                   carry_all(&conversion, argv, error)
               ? g_steal_pointer(&draft)
               : NULL;
}
