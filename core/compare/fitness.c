#include "core/compare/fitness.h"

static bool overrides(const fl_scenario *scenario, const fl_arm *arm, const char *path)
{
    const cJSON *own = fl_json_follow(arm->settings, path);
    const cJSON *shared = fl_json_follow(scenario->root, path);

    return (own || shared) && !cJSON_Compare(own, shared, true);
}

static bool is_pinned(const fl_scenario *scenario, const fl_arm *arm)
{
    return overrides(scenario, arm, "jdk");
}

static bool has_root(const fl_arm *arm)
{
    return fl_json_follow(arm->settings, "container.image") ||
           fl_json_follow(arm->settings, "container.rootfs");
}

static bool names_java_by_path(const fl_arm *arm)
{
    const char *program =
        cJSON_GetStringValue(fl_json_first(fl_json_follow(arm->settings, "params.argv")));

    return program && g_str_has_suffix(program, "/java");
}

const char *fl_fitness_ignores_jdk(const fl_scenario *scenario)
{
    bool has_free_arm = false;

    if (fl_json_flag(scenario->plugin->description, "no_jvm"))
        return "its plugin starts no JVM";
    for (guint i = 0; i < scenario->arms->len; i++) {
        if (((const fl_arm *)scenario->arms->pdata[i])->uses_running_service)
            return "its service is running already, on a JDK of its own; run it before and after "
                   "the upgrade, and use `faultlab diff`";
        if (has_root(scenario->arms->pdata[i]))
            return "its JDK is the one in its image; compare two images, with --from-image and "
                   "--to-image";
        if (names_java_by_path(scenario->arms->pdata[i]))
            return "params.argv names a java by its path; write just \"java\", which is the "
                   "chosen JDK's";
        has_free_arm |= !is_pinned(scenario, scenario->arms->pdata[i]);
    }
    return has_free_arm ? NULL
                        : "every arm pins its JDK; remove \"jdk\" from them, or compare two of "
                          "them with --from-arm and --to-arm alone";
}

const char *fl_fitness_ignores_image(const fl_scenario *scenario)
{
    for (guint i = 0; i < scenario->arms->len; i++)
        if (!overrides(scenario, scenario->arms->pdata[i], "container.image"))
            return NULL;
    return "every arm names its own image; remove \"image\" from them, or compare two of them with "
           "--from-arm and --to-arm alone";
}

bool fl_fitness_pins_jdk(const fl_scenario *scenario)
{
    for (guint i = 0; i < scenario->arms->len; i++)
        if (is_pinned(scenario, scenario->arms->pdata[i]))
            return true;
    return false;
}

bool fl_fitness_mimics_old_jdk(const fl_scenario *scenario)
{
    return fl_json_has_string(fl_json_get(scenario->root, "tags"), FL_MIMICS_OLD_JDK_TAG);
}
