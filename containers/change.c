#include "containers/change.h"

#include "containers/loop_device.h"
#include "containers/tenancy.h"
#include "containers/tighten.h"
#include "containers/undo.h"
#include "lib/text.h"

static const char *const change_names[] = {
    [FL_CHANGE_PATH] = "path", [FL_CHANGE_CGROUP] = "cgroup",
    [FL_CHANGE_LEAF] = "leaf", [FL_CHANGE_CONTROLLER] = "controller",
    [FL_CHANGE_LOOP] = "loop", [FL_CHANGE_LIMIT] = "limit",
};

cJSON *fl_change_new(enum fl_change change, const char *path, const char *detail)
{
    cJSON *entry = cJSON_CreateObject();

    cJSON_AddStringToObject(entry, "made", change_names[change]);
    cJSON_AddStringToObject(entry, "path", path);
    if (detail)
        cJSON_AddStringToObject(entry, "detail", detail);
    return entry;
}

static bool is_our_path(const char *path)
{
    const char *name = path[0] == '/' ? strrchr(path, '/') + 1 : "";

    return g_str_has_prefix(name + (name[0] == '.'), "faultlab");
}

bool fl_change_undo(const cJSON *entry, bool is_this_boot, GError **error)
{
    const char *made = fl_json_string(entry, "made");
    const char *path = fl_json_string(entry, "path");
    const char *detail = fl_json_string(entry, "detail");

    /* A reboot undid it, so if it is there now, that was someone else. */
    if (path && detail && fl_streq(made, change_names[FL_CHANGE_CONTROLLER]))
        return !is_this_boot || fl_tenancy_undo_controller(path, detail, error);
    if (path && detail && fl_streq(made, change_names[FL_CHANGE_LOOP]))
        return !is_this_boot || fl_loop_device_remove(path, detail, error);
    if (path && detail && fl_streq(made, change_names[FL_CHANGE_LIMIT]))
        return !is_this_boot || fl_tighten_undo(entry, error);
    if (path && !is_our_path(path))
        return fl_fail(error, "%s is not named as faultlab names things, so it stays", path);
    if (path && fl_streq(made, change_names[FL_CHANGE_PATH]))
        return fl_undo_path(path, error);
    if (path && fl_streq(made, change_names[FL_CHANGE_CGROUP]))
        return fl_undo_cgroup(path, error);
    if (path && fl_streq(made, change_names[FL_CHANGE_LEAF]))
        return fl_tenancy_undo_leaf(path, error);
    return fl_fail(error, FL_CHANGE_DAMAGED);
}
