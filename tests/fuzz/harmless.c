#include "tests/fuzz/harmless.h"

#include "lib/error.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
bool __real_fl_undo_path(const char *path, GError **error);

/* Each is in WRAPPED in tests/tests.mk. */
#define STAND_IN(name, ...)                                                                        \
    bool __wrap_##name(__VA_ARGS__);                                                               \
    bool __wrap_##name(__VA_ARGS__)

/* Nothing may be removed that does not have our name. */
static bool check_name(const char *path)
{
    const char *name = strrchr(path, '/');

    g_assert(path[0] == '/' &&
             (g_str_has_prefix(name, "/faultlab") || g_str_has_prefix(name, "/.faultlab")));
    return true;
}

STAND_IN(fl_undo_path, const char *path)
{
    return check_name(path);
}

STAND_IN(fl_undo_cgroup, const char *path)
{
    return check_name(path);
}

STAND_IN(fl_tenancy_undo_leaf, const char *path)
{
    return check_name(path);
}

STAND_IN(fl_tenancy_undo_controller, void)
{
    return true;
}

STAND_IN(fl_loop_device_remove, void)
{
    return true;
}

STAND_IN(fl_write_kernel_file, void)
{
    return true;
}

STAND_IN(fl_state_tidy, void)
{
    return true;
}

void fuzz_remove(const char *path)
{
    __real_fl_undo_path(path, NULL);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
