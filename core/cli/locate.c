#include "core/cli/locate.h"

#include "core/scenario/scenario.h"
#include "lib/io.h"
#include "lib/jvm/finder.h"
#include "lib/text.h"

#include <fcntl.h>
#include <unistd.h>

static char *beside_program(const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");

    return g_build_filename(folder, name, NULL);
}

fl_catalog *fl_locate_plugins(const struct fl_arguments *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *shipped = beside_program("plugins");

    if (arguments->plugin_dirs)
        g_strv_builder_addv(builder, (const char **)arguments->plugin_dirs);
    g_strv_builder_add(builder, shipped);
    g_auto(GStrv) folders = g_strv_builder_end(builder);
    return fl_catalog_new((const char *const *)folders);
}

static GPtrArray *list_scenario_files(const char *folder)
{
    GPtrArray *paths = fl_list_folder(folder, "");

    for (guint i = paths->len; i > 0; i--)
        if (!fl_scenario_suffix(paths->pdata[i - 1]))
            g_ptr_array_remove_index(paths, i - 1);
    return paths;
}

GPtrArray *fl_locate_shipped(void)
{
    g_autofree char *folder = beside_program("scenarios");

    return list_scenario_files(folder);
}

char *fl_locate_jdk(const char *typed)
{
    return typed && !fl_jdk_is_version(typed) ? g_canonicalize_filename(typed, NULL)
                                              : g_strdup(typed);
}

char *fl_locate_name_of(const char *path)
{
    char *name = g_path_get_basename(path);

    if (fl_scenario_suffix(name))
        *strrchr(name, '.') = '\0';
    return name;
}

static bool is_saved_schema(const cJSON *tree)
{
    const char *dialect = fl_json_string(tree, "$schema");

    return dialect && strstr(dialect, "://json-schema.org/") && fl_json_get(tree, "properties");
}

/* So that a scenario too broken to be read is still reported, and not passed over. */
static bool mentions_format_key(const char *path)
{
    fl_auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
    g_autofree char *head = g_malloc0(FL_SCENARIO_BYTES_MAX + 1);

    return read(fd, head, FL_SCENARIO_BYTES_MAX) < 0 ||
           fl_matches("(?i)\\bfaultlab[\"']?\\s*:\\s*[\"']?\\d+\\b(?!\\.)", head);
}

/* Manifests and an application's settings are YAML too, and often sit beside the scenarios. */
static bool is_meant_as_scenario(const char *path)
{
    g_autoptr(cJSON) tree = fl_scenario_peek(path, NULL);

    if (fl_streq(fl_scenario_suffix(path), ".json"))
        return !is_saved_schema(tree);
    if (fl_json_get(tree, "faultlab") || fl_json_get(tree, "plugin") || mentions_format_key(path))
        return true;
    fl_cli_complain("warning: passing over %s, which has no \"faultlab\" key", path);
    return false;
}

/* A shipped name wins over a folder of that name, which is most likely an earlier result. */
static bool add_operand(GPtrArray *paths, const char *operand, GError **error)
{
    g_autoptr(GPtrArray) shipped = fl_locate_shipped();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bool is_folder = g_file_test(operand, G_FILE_TEST_IS_DIR);
    guint index;

    for (guint i = 0; i < shipped->len; i++)
        g_ptr_array_add(names, fl_locate_name_of(shipped->pdata[i]));
    if (!is_folder && (g_file_test(operand, G_FILE_TEST_EXISTS) || strchr(operand, '/'))) {
        g_ptr_array_add(paths, g_strdup(operand));
    } else if (g_ptr_array_find_with_equal_func(names, operand, g_str_equal, &index)) {
        g_ptr_array_add(paths, g_strdup(shipped->pdata[index]));
    } else if (is_folder) {
        guint count_before = paths->len;
        g_autoptr(GPtrArray) files = list_scenario_files(operand);
        for (guint i = 0; i < files->len; i++)
            if (is_meant_as_scenario(files->pdata[i]))
                g_ptr_array_add(paths, g_strdup(files->pdata[i]));
        if (paths->len == count_before)
            return fl_fail(error,
                           "the folder %s has no .json or .yaml scenarios; name one that does",
                           operand);
    } else {
        g_autofree char *suggestion = fl_suggest(operand, names);
        return fl_fail(error, "%s is no file, folder or shipped scenario; %s", operand, suggestion);
    }
    return true;
}

GPtrArray *fl_locate_scenarios(char *const *operands, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    for (; *operands; operands++)
        if (!add_operand(paths, *operands, error))
            return NULL;
    return g_steal_pointer(&paths);
}

bool fl_locate_has_tag(const struct fl_arguments *arguments, const cJSON *scenario)
{
    for (char **tag = arguments->tags; tag && *tag; tag++)
        if (fl_json_has_string(fl_json_get(scenario, "tags"), *tag))
            return true;
    return !arguments->tags;
}

char *fl_locate_own_command(const struct fl_arguments *arguments, const char *const *words)
{
    /* sudo has a PATH of its own, so a bare name may not be found there. */
    g_autofree char *program = strchr(arguments->argv[0], '/')
                                   ? g_strdup(arguments->argv[0])
                                   : g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, program ? program : arguments->argv[0]);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return fl_shell_line((const char *const *)command);
}
