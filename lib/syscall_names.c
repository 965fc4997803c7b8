#include "lib/syscall_names.h"

#include "lib/text.h"

#include <errno.h>
#include <seccomp.h>

enum {
    SYSCALL_NUMBERS = 1024,
    ERRNO_NUMBERS = 256,
};

/* Each call, and those that the C library or a runtime may make in its place. */
static const char *const stand_ins[][4] = {
    {"accept", "accept4"},
    {"accept4", "accept"},
    {"access", "faccessat", "faccessat2"},
    {"chmod", "fchmodat"},
    {"chown", "fchownat"},
    {"clone", "clone3", "vfork"},
    {"clone3", "clone"},
    {"creat", "openat"},
    {"dup2", "dup3"},
    {"epoll_create", "epoll_create1"},
    {"epoll_wait", "epoll_pwait"},
    {"eventfd", "eventfd2"},
    {"exit", "exit_group"},
    {"fdatasync", "fsync"},
    {"fork", "clone", "clone3"},
    {"fstat", "newfstatat", "statx"},
    {"fsync", "fdatasync"},
    {"getdents", "getdents64"},
    {"getrlimit", "prlimit64"},
    {"link", "linkat"},
    {"lstat", "newfstatat", "statx"},
    {"mkdir", "mkdirat"},
    {"nanosleep", "clock_nanosleep"},
    {"open", "openat"},
    {"pipe", "pipe2"},
    {"poll", "ppoll"},
    {"readdir", "getdents64"},
    {"readlink", "readlinkat"},
    {"recv", "recvfrom"},
    {"rename", "renameat", "renameat2"},
    {"rmdir", "unlinkat"},
    {"select", "pselect6"},
    {"send", "sendto"},
    {"setrlimit", "prlimit64"},
    {"sigaction", "rt_sigaction"},
    {"sigprocmask", "rt_sigprocmask"},
    {"stat", "newfstatat", "statx"},
    {"symlink", "symlinkat"},
    {"unlink", "unlinkat"},
    {"vfork", "clone", "clone3"},
    {"waitpid", "wait4"},
};

static const char *const in_vdso[] = {"clock_getres", "clock_gettime", "getcpu",
                                      "gettimeofday", "time",          NULL};

/* The C library knows each of these numbers by another name. */
static const struct {
    const char *name;
    int number;
} errno_aliases[] = {{"EWOULDBLOCK", EWOULDBLOCK}, {"ENOTSUP", ENOTSUP}, {"EDEADLOCK", EDEADLOCK}};

static bool refuse_name(const char *kind, const char *typed, const GPtrArray *names,
                        const char *listing, GError **error)
{
    const char *closest = fl_closest(typed, names);

    if (closest)
        return fl_fail(error, "unknown %s \"%.80s\"; did you mean \"%s\"?", kind, typed, closest);
    return fl_fail(error, "unknown %s \"%.80s\"; `%s` lists them", kind, typed, listing);
}

bool fl_syscall_check_name(const char *name, GError **error)
{
    if (seccomp_syscall_resolve_name(name) != __NR_SCMP_ERROR)
        return true;

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(free);
    for (int number = 0; number < SYSCALL_NUMBERS; number++) {
        char *known = seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, number);
        if (known)
            g_ptr_array_add(names, known);
    }
    return refuse_name("system call", name, names, "man 2 syscalls", error);
}

int fl_syscall_number(const char *name)
{
    return seccomp_syscall_resolve_name(name);
}

char *fl_syscall_explain_absence(const char *name)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();

    if (g_strv_contains(in_vdso, name))
        return g_strdup("the vDSO answers it without entering the kernel, so no rule can reach it; "
                        "remove the rule");
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        for (size_t j = 1; fl_streq(stand_ins[i][0], name) && stand_ins[i][j]; j++)
            g_ptr_array_add(others, (char *)stand_ins[i][j]);
    if (others->len == 0)
        return g_strdup("name a call that it makes, which `strace -f -c` lists");
    g_autofree char *joined = fl_join_words(others, "or");
    return g_strdup_printf("programs often call %s in its place, so try that", joined);
}

bool fl_errno_parse(const char *text, int *ret_number, GError **error)
{
    g_autofree char *typed = g_strstrip(g_ascii_strup(text, -1));
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(errno_aliases); i++) {
        if (fl_streq(errno_aliases[i].name, typed)) {
            *ret_number = errno_aliases[i].number;
            return true;
        }
        g_ptr_array_add(names, (char *)errno_aliases[i].name);
    }
    for (int number = 1; number < ERRNO_NUMBERS; number++) {
        const char *name = strerrorname_np(number);
        if (!name)
            continue;
        if (fl_streq(name, typed) ||
            g_ascii_string_to_signed(typed, 10, number, number, NULL, NULL)) {
            *ret_number = number;
            return true;
        }
        g_ptr_array_add(names, (char *)name);
    }
    return refuse_name("errno", text, names, "man 3 errno", error);
}
